// Regular neuron body, RNB (figure 3.7). An up-counter counts the enabled clocks on which the excitatory line is high
// and the inhibitory line is low. At new_iter the count moves to the buffer and the counter restarts from 0;
// the buffer's generator then drives the next layer. A load clears the counter.
`default_nettype none

module dmnn_neuron_body #(
    parameter integer R = 8,
    parameter integer COLUMNS = 1,
    parameter integer LANES = COLUMNS,
    parameter integer SLOT = 1,
    parameter integer SOURCE = 0
) (
    input  wire               clk,
    input  wire               load,
    input  wire [      R-1:0] load_seed,
    input  wire               enable,
    input  wire               new_iter,
    input  wire [  LANES-1:0] excitatory,
    input  wire [  LANES-1:0] inhibitory,
    output wire [R*LANES-1:0] buffer,
    output wire [  LANES-1:0] pulse
);
  wire [  LANES-1:0] fire = excitatory & ~inhibitory;
  reg  [R*LANES-1:0] count;

  function automatic [R*LANES-1:0] count_plus(input [LANES-1:0] one);
    reg [LANES-1:0] carry;
    integer b;
    begin
      carry = one;
      for (b = 0; b < R; b = b + 1) begin
        count_plus[b*LANES+:LANES] = count[b*LANES+:LANES] ^ carry;
        carry = carry & count[b*LANES+:LANES];
      end
    end
  endfunction

  always @(posedge clk)
    if (new_iter || load) count <= 0;
    else if (enable) count <= count_plus(fire);

  dmnn_input_body #(.R(R), .COLUMNS(COLUMNS), .LANES(LANES), .SLOT(SLOT), .SOURCE(SOURCE)) source (
      .clk(clk), .load(load), .load_seed(load_seed), .enable(enable), .new_iter(new_iter),
      .value(count), .buffer(buffer), .pulse(pulse));
endmodule

`default_nettype wire
