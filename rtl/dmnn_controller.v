// The hardwired controller (figure 3.9). `start` begins a batch of `patterns`, which takes patterns + LAYERS pulses of
// new_iter with a window between each two. Meanwhile it fetches the next pattern's IN_WORDS words from memory, and
// stores the OUT_WORDS words of each result. clk_enable is low, and new_iter waits, while either is unfinished.
// `busy` falls when the last result is in memory.
`default_nettype none

module dmnn_controller #(
    parameter integer LAYERS = 2,
    parameter integer IN_WORDS = 1,
    parameter integer OUT_WORDS = 1
) (
    input  wire        clk,
    input  wire        rst,
    input  wire        start,
    input  wire [23:0] patterns,
    output wire        busy,
    // The iteration counter and the network
    input  wire        closing,
    output wire        open,
    output reg         new_iter,
    // Patterns: `fetch` pops a word, and a clock later `stage` shifts it in.
    input  wire        patterns_empty,
    output wire        fetch,
    output reg         stage,
    // Results: `capture` copies the output buffers, and `store` pushes a word of the copy.
    input  wire        results_full,
    output reg         capture,
    output wire        store
);
  localparam integer I = $clog2(IN_WORDS + 1), O = $clog2(OUT_WORDS + 1);

  reg  [      23:0] waiting;  // patterns that have not entered the network
  reg  [LAYERS-1:0] in_layer;  // which layers work on a pattern
  reg  [     I-1:0] fetched;
  reg  [     O-1:0] unstored;

  wire              feeding = waiting != 24'd0;
  wire              running = feeding || |in_layer;
  wire              staged = fetched == IN_WORDS[I-1:0];
  wire              storing = capture || unstored != {O{1'b0}};
  wire              clk_enable = running && (staged || !feeding) && !storing;
  wire [  LAYERS:0] advanced = {in_layer, feeding};

  assign busy  = running || storing;
  assign open  = new_iter && |advanced[LAYERS-1:0];
  assign fetch = feeding && !staged && !patterns_empty;
  assign store = unstored != {O{1'b0}} && !results_full;

  always @(posedge clk)
    if (rst) begin
      {new_iter, stage, capture} <= 3'b000;
      waiting <= 24'd0;
      in_layer <= {LAYERS{1'b0}};
      fetched <= {I{1'b0}};
      unstored <= {O{1'b0}};
    end else begin
      new_iter <= clk_enable && closing && !new_iter;
      stage <= fetch;
      capture <= new_iter && advanced[LAYERS];

      if (start) waiting <= patterns;
      else if (new_iter && feeding) waiting <= waiting - 24'd1;

      if (new_iter) in_layer <= advanced[LAYERS-1:0];

      if (new_iter) fetched <= {I{1'b0}};
      else if (fetch) fetched <= fetched + 1'b1;

      if (capture) unstored <= OUT_WORDS[O-1:0];
      else if (store) unstored <= unstored - 1'b1;
    end
endmodule

`default_nettype wire
