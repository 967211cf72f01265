// The body of a `sum` neuron. On each enabled clock a two's complement accumulator gains excitatory - inhibitory.
// `count` is clamp(floor(accumulator / 2^shift) + offset, 0, 2^R - 1), combinationally. At new_iter it moves to the buffer
// and the accumulator restarts from 0; the buffer's generator then drives the next layer. A load clears the accumulator.
// Precondition: excitatory and inhibitory, W planes of PITCH lanes each, are at most 2^(W-1).
`default_nettype none

module dmnn_sum_body #(
    parameter integer R = 8,
    parameter integer W = 2,
    parameter integer COLUMNS = 1,
    parameter integer PITCH = COLUMNS,
    parameter integer LANES = COLUMNS,
    parameter integer SLOT = 1,
    parameter integer SOURCE = 0
) (
    input  wire               clk,
    input  wire               load,
    input  wire [      R-1:0] load_seed,
    input  wire               enable,
    input  wire               new_iter,
    input  wire [        3:0] shift,
    input  wire [      R-1:0] offset,
    input  wire [W*PITCH-1:0] excitatory,
    input  wire [W*PITCH-1:0] inhibitory,
    output wire [R*LANES-1:0] buffer,
    output wire [  LANES-1:0] pulse
);
  localparam integer A = W + R + 1;  // planes of the accumulator

  wire [A*PITCH-1:0] accumulator;
  wire [R*LANES-1:0] count;

  dmnn_accumulator #(.A(A), .W(W), .PITCH(PITCH)) adder (
      .clk(clk), .clear(new_iter || load), .enable(enable), .excitatory(excitatory), .inhibitory(inhibitory),
      .accumulator(accumulator));

  dmnn_scaler #(.R(R), .A(A), .COLUMNS(COLUMNS), .PITCH(PITCH), .LANES(LANES)) scaler (
      .accumulator(accumulator), .shift(shift), .offset(offset), .count(count));

  dmnn_input_body #(.R(R), .COLUMNS(COLUMNS), .LANES(LANES), .SLOT(SLOT), .SOURCE(SOURCE)) source (
      .clk(clk), .load(load), .load_seed(load_seed), .enable(enable), .new_iter(new_iter),
      .value(count), .buffer(buffer), .pulse(pulse));
endmodule

`default_nettype wire
