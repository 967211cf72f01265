// A W-bit register in every lane, behind the thesis's load multiplexer. With `enable`, every lane takes `d`.
// With `load`, the grid is one shift register instead: every column moves down, and the first comes round to the last,
// STEP rows lower, under the STEP numbers of `load_data`. Numbers loaded one at a time thus fill row 0 first.
// A large grid (dmnn_large_grid.vh) ends up the same, but collects each row first, and shifts it in with the load that
// completes it. That load must come with `enable`.
`default_nettype none

module dmnn_register #(
    parameter integer W = 8,
    parameter integer COLUMNS = 1,
    parameter integer ROWS = 1,
    parameter integer PITCH = ROWS,
    parameter integer LANES = COLUMNS * PITCH,
    parameter integer STEP = 1
) (
    input  wire               clk,
    input  wire               load,
    input  wire [ W*STEP-1:0] load_data,
    input  wire               enable,
    input  wire [W*LANES-1:0] d,
    output reg  [W*LANES-1:0] q
);
  `include "dmnn_large_grid.vh"
  localparam integer LAST = (COLUMNS - 1) * PITCH;

  generate
    if (STEP < 1 || ROWS < STEP || PITCH < ROWS || COLUMNS < 1 || LANES < COLUMNS * PITCH) begin : check
      dmnn_needs_LANES_for_COLUMNS_of_PITCH_with_ROWS_of_at_least_STEP error ();
    end
  endgenerate

  function automatic [W*LANES-1:0] shifted(input [W*STEP-1:0] numbers);
    integer b, k;
    begin
      shifted = q >> PITCH;
      for (b = 0; b < W; b = b + 1) begin
        shifted[b*LANES+LAST+:ROWS] = q[b*LANES+:ROWS] >> STEP;
        for (k = 0; k < STEP; k = k + 1) shifted[b*LANES+LAST+ROWS-STEP+k] = numbers[k*W+b];
      end
    end
  endfunction

  generate
    if (STEP > 1 || !is_large_grid(COLUMNS, ROWS)) begin : by_numbers
      always @(posedge clk)
        if (load) q <= shifted(load_data);
        else if (enable) q <= d;
    end else begin : by_rows
      reg [W*COLUMNS-W-1:0] row;  // but for its last number
      wire grid_clk;

      function automatic [W*LANES-1:0] shifted_by_row(input [W-1:0] last);
        integer b, c;
        begin
          shifted_by_row = q >> 1;
          for (b = 0; b < W; b = b + 1) begin
            for (c = 0; c < COLUMNS - 1; c = c + 1) shifted_by_row[b*LANES+c*PITCH+ROWS-1] = row[c*W+b];
            shifted_by_row[b*LANES+LAST+ROWS-1] = last[b];
          end
        end
      endfunction

      always @(posedge clk)
        if (load) begin
          row <= row >> W;
          row[W*(COLUMNS-2)+:W] <= load_data;
        end

      dmnn_clock_gate clock (.clk(clk), .enable(enable), .gated(grid_clk));
      always @(posedge grid_clk)
        if (enable && load) q <= shifted_by_row(load_data);
        else if (enable) q <= d;
    end
  endgenerate
endmodule

`default_nettype wire
