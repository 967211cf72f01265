// A low-discrepancy source in place of the LFSR: each step adds a constant stride, modulo P = 2^R - 1.
// A stride is coprime to P, so from any seed but 0 the state still visits 1 .. P once each in P steps.
// Column c has the stride u G^SLOT, where u is the c-th number that is coprime to P. The strides of an AND's two streams
// then differ by the factor G, near P over the golden ratio, so their pairs of states form an even lattice, not a scatter.
`default_nettype none

module dmnn_lfsr #(
    parameter integer R = 8,
    parameter integer COLUMNS = 1,
    parameter integer ROWS = 1,
    parameter integer PITCH = ROWS,
    parameter integer LANES = COLUMNS * PITCH,
    parameter integer SLOT = 0
) (
    input  wire               clk,
    input  wire               load,
    input  wire [      R-1:0] seed,
    input  wire               enable,
    output wire [R*LANES-1:0] state
);
  localparam integer P = 2 ** R - 1;

  function automatic integer gcd(input integer a, input integer b);
    integer rest, next;
    begin
      gcd = a;
      for (rest = b; rest != 0; rest = next) begin
        next = gcd % rest;
        gcd  = rest;
      end
    end
  endfunction

  function automatic integer coprime_from(input integer least);
    for (coprime_from = least; gcd(P, coprime_from) != 1; coprime_from = coprime_from + 1);
  endfunction

  localparam integer G = coprime_from((P * 618 + 500) / 1000);

  function automatic [R*LANES-1:0] strides(input integer power);
    integer factor, unit, stride, b, c;
    begin
      factor = 1;
      for (c = 0; c < power; c = c + 1) factor = factor * G % P;
      strides = 0;
      unit = 0;
      for (c = 0; c < COLUMNS; c = c + 1) begin
        unit   = coprime_from(unit % P + 1);
        stride = unit * factor % P;
        for (b = 0; b < R; b = b + 1) strides[b*LANES+c*PITCH+:PITCH] = {PITCH{stride[b]}};
      end
    end
  endfunction

  localparam [R*LANES-1:0] STRIDES = strides(SLOT);

  // Ones' complement addition: the first pass finds the carry out, and the second takes it in.
  reg [R*LANES-1:0] sum;
  reg [LANES-1:0] carry, differ;
  integer pass, b;
  always @* begin
    carry = 0;
    for (pass = 0; pass < 2; pass = pass + 1)
      for (b = 0; b < R; b = b + 1) begin
        differ = state[b*LANES+:LANES] ^ STRIDES[b*LANES+:LANES];
        sum[b*LANES+:LANES] = differ ^ carry;
        carry = differ & carry | ~differ & STRIDES[b*LANES+:LANES];
      end
  end

  dmnn_register #(.W(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES)) register (
      .clk(clk), .load(load), .load_data(seed), .enable(enable), .d(sum), .q(state));
endmodule

`default_nettype wire
