// Memory (figure 3.9): a queue of DEPTH records of WORDS 32-bit words, in block RAM.
// `q` holds a popped word from the next clock. The user never pushes when `full` nor pops when `empty`.
// `has_record` says that WORDS words can be popped, `has_room` that WORDS can be pushed.
`default_nettype none

module dmnn_memory #(
    parameter integer WORDS = 1,
    parameter integer DEPTH = 4
) (
    input  wire        clk,
    input  wire        rst,
    input  wire        push,
    input  wire [31:0] d,
    input  wire        pop,
    output reg  [31:0] q,
    output wire        empty,
    output wire        full,
    output wire        has_record,
    output wire        has_room
);
  localparam integer SIZE = WORDS * DEPTH;
  localparam integer A = $clog2(SIZE);

  (* ram_style = "block", no_rw_check *) reg [31:0] words[0:2**A-1];
  reg [A-1:0] head, tail;
  reg [A:0] level;

  assign empty = level == {A + 1{1'b0}};
  assign full = level == SIZE[A:0];
  assign has_record = level >= WORDS[A:0];
  assign has_room = level <= SIZE[A:0] - WORDS[A:0];

  always @(posedge clk) begin
    if (pop) q <= words[head];
    if (push) words[tail] <= d;
  end

  always @(posedge clk)
    if (rst) begin
      head  <= {A{1'b0}};
      tail  <= {A{1'b0}};
      level <= {A + 1{1'b0}};
    end else begin
      if (push) tail <= tail + 1'b1;
      if (pop) head <= head + 1'b1;
      if (push != pop) level <= level + {{A{pop}}, 1'b1};
    end
endmodule

`default_nettype wire
