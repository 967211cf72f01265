// The folded core's layer descriptors, and a register that holds the current one. A write stores the next field in both.
// `restart` goes back to the first descriptor; `fetch`, held high, reads the next into the register, and `fetched` is high
// on its FIELD_COUNT + 1st clock. After that clock the register is complete. `written` is high with a last field.
`default_nettype none

module dmnn_layer_table #(
    parameter integer WIDTH = 16,
    parameter integer LAYERS = 2
) (
    input  wire                clk,
    input  wire                restart,
    input  wire                write,
    input  wire [   WIDTH-1:0] d,
    output wire                written,
    input  wire                fetch,
    output wire                fetched,
    output reg  [16*WIDTH-1:0] descriptor
);
  localparam integer A = $clog2(16 * LAYERS);

  reg  [    A-1:0] address;
  reg              reading;
  reg  [      3:0] field;  // the one that `q` holds
  wire [WIDTH-1:0] q;
  wire             read = fetch && !fetched;

  assign written = write && &address[3:0];
  assign fetched = reading && &field;

  dmnn_ram #(.WIDTH(WIDTH), .SIZE(16 * LAYERS), .A(A)) ram (.clk(clk), .write(write), .address(address), .d(d), .q(q));

  integer i;
  always @(posedge clk) begin
    if (restart) address <= {A{1'b0}};
    else if (write || read) address <= address + 1'b1;
    {reading, field} <= {read && !restart, address[3:0]};
    for (i = 0; i < 16; i = i + 1)
      if (write ? address[3:0] == i[3:0] : reading && field == i[3:0]) descriptor[i*WIDTH+:WIDTH] <= write ? d : q;
  end
endmodule

`default_nettype wire
