// The folded core's sequencer keeps its schedule, for any batch of 1 to 2^24 - 1 patterns, any descriptors and any stalls.
`default_nettype none

module sequencer #(
    parameter integer R = 3,
    parameter integer ROWS = 2,
    parameter integer COLUMNS = 2,
    parameter integer BANKS = 2
) (
    input wire        clk, rst, start_request, fetched, pool, last_layer, intake_done, results_empty, result_done, last_position,
    input wire [23:0] patterns,
    input wire [ 2:0] slot,
    input wire [ 5:0] neurons, patch_size, row_size, weight_base
);
  localparam integer PITCH = ROWS / BANKS, L = $clog2(ROWS + 1);
  localparam integer ROTATION_STEP = COLUMNS % 8 == 0 ? 8 : COLUMNS % 4 == 0 ? 4 : COLUMNS % 2 == 0 ? 2 : 1;
  localparam [3:0] LOAD = 5, OPEN = 6, WINDOW = 7, CAPTURE = 9, FINISH = 13;

  wire busy, restart_table, fetch, odd_layer, first_position, intake, next_position, group_start;
  wire read_synapses, read_input, read_window, net_enable, first_tile, last_tile, capture, store;
  wire [5:0] neuron, column, row_address;
  wire [2:0] rotation;
  wire [L-1:0] lane;
  wire start = start_request && !busy && patterns != 24'd0;
  dmnn_sequencer #(.R(R), .ROWS(ROWS), .COLUMNS(COLUMNS), .BANKS(BANKS), .A(6), .WEIGHT_A(6)) dut (.*);

  (* hierconn *) wire [3:0] \dut.state ;
  (* hierconn *) wire [23:0] \dut.waiting ;
  (* hierconn *) wire [$clog2(COLUMNS+1)-1:0] \dut.column_in_tile ;
  (* hierconn *) wire [L-1:0] \dut.row , \dut.bank_lane ;
  (* hierconn *) wire [R-1:0] \dut.iteration.slot ;

  // Each count is of the consecutive earlier clocks on which its signal was high.
  reg initialised = 1'b0, result_was_unread;
  reg [23:0] results_due;
  reg [15:0] window_clocks, load_clocks, store_clocks;
  always @(posedge clk) begin
    initialised <= initialised || rst;
    results_due <= rst ? 24'd0 : start ? patterns : results_due - 24'(\dut.state == FINISH && result_done);
    window_clocks <= !rst && net_enable ? window_clocks + 16'd1 : 16'd0;
    load_clocks <= !rst && read_synapses ? load_clocks + 16'd1 : 16'd0;
    store_clocks <= !rst && store ? store_clocks + 16'd1 : 16'd0;
    result_was_unread <= !rst && first_position && last_layer && !results_empty;
  end

  always_comb
    if (initialised) begin
      assert (busy == (results_due != 24'd0));  // busy until the batch's last result, and no longer
      if (window_clocks != 0) assert (net_enable == (window_clocks < 2 ** R - 1));  // a window lasts 2^R - 1 clocks
      if (load_clocks != 0) assert (read_synapses == (load_clocks < COLUMNS * PITCH));  // a load fills exactly the tile
      if (read_synapses) assert (read_input == (load_clocks < COLUMNS));  // each input is read once per tile
      if (net_enable) assert (!read_synapses && !capture && !store && !group_start);  // a window is undisturbed
      if (net_enable) assert (rotation % ROTATION_STEP == 0);  // the tile has this rotation of the taps
      if (store) assert (store_clocks < ROWS && lane == store_clocks % BANKS * PITCH + store_clocks / BANKS);  // neuron i is in bank i mod BANKS
      if (result_was_unread) assert (first_position);  // the last layer waits until the previous result has been read

      // For the induction.
      assert (\dut.state <= FINISH && \dut.waiting == results_due);
      assert (net_enable == (\dut.state == WINDOW));
      if (net_enable) assert (16'(\dut.iteration.slot ) == window_clocks + 16'd1 && window_clocks < 2 ** R - 1);
      if (read_synapses) assert (\dut.column_in_tile < COLUMNS && \dut.row < PITCH && load_clocks == \dut.row * COLUMNS + \dut.column_in_tile );
      if (\dut.state >= LOAD && \dut.state <= CAPTURE) assert (\dut.bank_lane == 0 && rotation % ROTATION_STEP == 0);
      if (\dut.state >= OPEN && \dut.state <= CAPTURE) assert (\dut.column_in_tile == 0 && (\dut.state == OPEN || \dut.row == 0));
      if (store) assert (\dut.row == store_clocks / BANKS);

      cover (store && store_clocks == ROWS - 1);  // a whole group is stored
      cover (net_enable && !first_tile);  // a second tile
      cover (\dut.state == FINISH && result_done && results_due == 24'd1);  // a batch ends
    end
endmodule
