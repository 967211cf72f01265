// The controller always finishes, for any batch of 1 to 2^24 - 1 patterns and any stalls of the memories.
// `rank` is a non-negative integer that never rises during a batch, and falls on every clock that the host does not stall.
`default_nettype none

module controller #(
    parameter integer R = 3,
    parameter integer LAYERS = 1,
    parameter integer IN_WORDS = 2,
    parameter integer OUT_WORDS = 2
) (
    input wire        clk,
    input wire        rst,
    input wire        start_request,
    input wire [23:0] patterns,
    input wire        patterns_empty,
    input wire        results_full
);
  localparam integer I = $clog2(IN_WORDS + 1), O = $clog2(OUT_WORDS + 1);

  wire busy, closing, open, new_iter, fetch, stage, capture, store, net_enable;
  wire start = start_request && !busy && patterns != 24'd0;  // coprocessor.sv proves this of the register file

  dmnn_controller #(.LAYERS(LAYERS), .IN_WORDS(IN_WORDS), .OUT_WORDS(OUT_WORDS)) dut (.*);
  dmnn_iteration_counter #(.R(R)) iteration (.*);

  (* hierconn *) wire [23:0] \dut.waiting ;
  (* hierconn *) wire [LAYERS-1:0] \dut.in_layer ;
  (* hierconn *) wire [I-1:0] \dut.fetched ;
  (* hierconn *) wire [O-1:0] \dut.unstored ;
  (* hierconn *) wire [R-1:0] \iteration.slot ;
  wire feeding = \dut.waiting != 24'd0;

  // The contract in the controller's header, counted from its ports.
  reg [24:0] iterations;  // still to come
  reg [23:0] results;  // still to capture
  reg [I-1:0] words_in;  // since the last new_iter
  reg [O-1:0] words_out;  // still to store
  reg [R-1:0] window;  // clocks of net_enable still to come
  always @(posedge clk)
    if (rst) {iterations, results, words_in, words_out, window} <= '0;
    else begin
      iterations <= start ? {1'b0, patterns} + 25'(LAYERS) : iterations - 25'(new_iter);
      results <= start ? patterns : results - 24'(capture);
      words_in <= new_iter ? '0 : words_in + I'(fetch);
      words_out <= capture ? O'(OUT_WORDS) : words_out - O'(store);
      window <= open ? '1 : window - R'(net_enable);
    end

  // The work before the next new_iter.
  wire [19:0] work = 20'(window) + 20'(IN_WORDS) - 20'(words_in) + (capture ? 20'(OUT_WORDS + 1) : 20'(words_out));
  wire [45:0] rank = {iterations, work, !new_iter};

  reg initialised = 1'b0, was_busy = 1'b0, stalled;
  reg [45:0] previous_rank;
  always @(posedge clk) begin
    {initialised, was_busy} <= {initialised || rst, initialised && busy && !rst};
    {stalled, previous_rank} <= {patterns_empty || results_full, rank};
  end

  // The patterns inside the network, and the iterations that the last of them still needs.
  reg [24:0] inside_network, draining;
  always_comb begin
    {inside_network, draining} = '0;
    for (int l = LAYERS - 1; l >= 0; l--)
      if (\dut.in_layer [l]) {inside_network, draining} = {inside_network + 25'd1, 25'(LAYERS - l)};
  end

  always_comb
    if (initialised) begin
      if (was_busy) assert (stalled ? rank <= previous_rank : rank < previous_rank);  // a batch always makes progress
      assert (busy == (iterations != '0 || results != '0 || words_out != '0));  // busy until all is done, and no longer
      assert (net_enable == (window != '0));  // a window lasts 2^R - 1 clocks
      if (new_iter) assert (iterations != '0 && !net_enable);  // no new_iter is extra, or inside a window
      if (new_iter && feeding) assert (words_in == I'(IN_WORDS) && !stage);  // a pattern enters complete
      if (new_iter || capture) assert (words_out == '0);  // no result is overwritten

      // For the induction.
      assert (iterations == (feeding ? 25'(\dut.waiting ) + 25'(LAYERS) : draining));
      assert (25'(results) == 25'(\dut.waiting ) + inside_network + 25'(capture));
      assert (words_in == \dut.fetched && words_in <= I'(IN_WORDS) && (feeding || words_in == '0));
      assert (words_out == \dut.unstored && words_out <= O'(OUT_WORDS));
      if (net_enable) assert (window == -\iteration.slot && |\dut.in_layer );
      assert (!(new_iter && capture));

      cover (was_busy && !busy);  // a batch ends
      cover (was_busy && rank == previous_rank && feeding);  // a wait for a pattern
      cover (was_busy && rank == previous_rank && words_out != '0);  // a wait for space in the result memory
    end
endmodule
