// A UART to AXI4-Lite bridge: each valid request is one bus access, and gets one reply.
//
// A frame is a payload and its CRC, sent seven bits to a byte, the highest first. Only its last byte has bit 7 set.
//   request  {2'b00, sequence[1:0], write, address[11:0], data[31:0]}, crc[20:0]   10 bytes
//   reply    {sequence[1:0], refused, data[31:0]}, crc[20:0]                         8 bytes; a write's data are undefined
// The CRC has CAN FD's polynomial 0x102899, and starts at 0x100000.
//
// A request with a wrong length or CRC is ignored, and so is any byte that arrives before the reply's last byte starts.
// The host then times out and sends the request again. A request with the sequence number of the last reply gets that
// reply again without a bus access, so that a retry never repeats a side effect.
// Reset: synchronous, active high. BREADY and RREADY must be tied high, and WSTRB to 4'hf.
`default_nettype none

module dmnn_serial_bridge #(
    parameter integer CLOCKS_PER_BIT = 104  // at least 4
) (
    input  wire        clk,
    input  wire        rst,
    input  wire        rx,
    output wire        tx,
    output wire [11:0] address,  // AWADDR and ARADDR
    output reg         awvalid,
    input  wire        awready,
    output wire [31:0] wdata,
    output reg         wvalid,
    input  wire        wready,
    input  wire [ 1:0] bresp,
    input  wire        bvalid,
    output reg         arvalid,
    input  wire        arready,
    input  wire [31:0] rdata,
    input  wire [ 1:0] rresp,
    input  wire        rvalid
);
  localparam [20:0] CRC_POLYNOMIAL = 21'h102899, CRC_INITIAL = 21'h100000;
  localparam [3:0] CRC_BYTES = 4'd3, REQUEST_BYTES = 4'd10, REPLY_BYTES = 4'd8;
  localparam [1:0] RECEIVE = 2'd0, CHECK = 2'd1, ACCESS = 2'd2, SEND = 2'd3;

  function [20:0] update_crc(input [20:0] previous, input [6:0] bits);
    integer i;
    begin
      update_crc = previous;
      for (i = 6; i >= 0; i = i - 1) update_crc = update_crc << 1 ^ {21{update_crc[20] ^ bits[i]}} & CRC_POLYNOMIAL;
    end
  endfunction

  reg [1:0] state;
  reg [3:0] byte_count;  // of the current frame; saturates
  reg [20:0] crc;
  reg [46:0] request;
  reg [34:0] reply;  // rotates as it is sent, and so is kept for a retry
  reg has_reply;

  wire write;
  wire [1:0] sequence_number;
  assign {sequence_number, write, address, wdata} = request;

  wire received, sending;
  wire [7:0] rx_byte;
  wire take = state == RECEIVE && received, send = state == SEND && !sending;
  wire is_valid = byte_count == REQUEST_BYTES && crc == 21'd0;
  wire is_retry = has_reply && sequence_number == reply[34:33];
  wire is_reply_payload = byte_count < REPLY_BYTES - CRC_BYTES, is_reply_end = byte_count == REPLY_BYTES - 4'd1;
  wire [6:0] tx_bits = is_reply_payload ? reply[34:28] : crc[20:14];  // a CRC that is fed its own bits shifts out

  dmnn_uart #(.CLOCKS_PER_BIT(CLOCKS_PER_BIT)) uart (
      .clk(clk), .rst(rst), .rx(rx), .received(received), .rx_byte(rx_byte),
      .send(send), .tx_byte({is_reply_end, tx_bits}), .sending(sending), .tx(tx));

  always @(posedge clk) begin
    if (rst || state == CHECK || send && is_reply_end) {byte_count, crc} <= {4'd0, CRC_INITIAL};
    else if (take || send) begin
      byte_count <= byte_count + {3'd0, ~&byte_count};
      crc <= update_crc(crc, state == SEND ? tx_bits : rx_byte[6:0]);
    end

    if (take && byte_count < REQUEST_BYTES - CRC_BYTES) request <= {request[39:0], rx_byte[6:0]};
    if (bvalid || rvalid) reply <= {sequence_number, |(bvalid ? bresp : rresp), rdata};
    else if (send && is_reply_payload) reply <= {reply[27:0], reply[34:28]};
  end

  always @(posedge clk)
    if (rst) {state, has_reply, awvalid, wvalid, arvalid} <= {RECEIVE, 4'd0};
    else
      case (state)
        RECEIVE: if (received && rx_byte[7]) state <= CHECK;
        CHECK:
        if (!is_valid) state <= RECEIVE;
        else if (is_retry) state <= SEND;
        else {state, awvalid, wvalid, arvalid} <= {ACCESS, write, write, !write};
        ACCESS: begin
          {awvalid, wvalid, arvalid} <= {awvalid, wvalid, arvalid} & ~{awready, wready, arready};
          if (bvalid || rvalid) {state, has_reply} <= {SEND, 1'b1};
        end
        SEND: if (send && is_reply_end) state <= RECEIVE;
      endcase
endmodule

`default_nettype wire
