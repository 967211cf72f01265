// The folded core's controller. `start` begins a batch of `patterns`, each of which goes through these loops:
//
//   for each descriptor:    FETCH (17 clocks); for the first, INTAKE of the pattern; WAIT (1 clock, or, for the last,
//                           until the previous result has been read)
//     for each position, for each group of ROWS neurons:
//       GROUP (1); for each tile of COLUMNS: LOAD (COLUMNS x ROWS / BANKS), OPEN (1), WINDOW (2^R - 1)
//       DRAIN (1), CAPTURE (1), STORE (1 per neuron), NEXT (1)
//     or, pooling, for each position, for each channel: GROUP (1), SCAN (1 per value), NEXT (1)
//   FINISH (until the result is in memory)
//
// The first tile starts up to 7 columns early, so that `rotation` is always a multiple of gcd(COLUMNS, 8).
`default_nettype none

module dmnn_sequencer #(
    parameter integer R = 8,
    parameter integer ROWS = 2,
    parameter integer COLUMNS = 2,
    parameter integer BANKS = 2,
    parameter integer A = 8,  // bits of a column or a neuron
    parameter integer WEIGHT_A = 8
) (
    input  wire                      clk,
    input  wire                      rst,
    input  wire                      start,
    input  wire [              23:0] patterns,
    output wire                      busy,
    // The layer table and its descriptor
    output wire                      restart_table,
    output wire                      fetch,
    input  wire                      fetched,
    output reg                       odd_layer,
    output wire                      first_position,
    input  wire                      pool,
    input  wire                      last_layer,
    input  wire [               2:0] slot,
    input  wire [             A-1:0] neurons,
    input  wire [             A-1:0] patch_size,
    input  wire [      WEIGHT_A-1:0] row_size,
    input  wire [      WEIGHT_A-1:0] weight_base,
    // Patterns and results
    output wire                      intake,
    input  wire                      intake_done,
    input  wire                      results_empty,
    input  wire                      result_done,
    // Reading a tile's operands, or a pooling window
    output wire                      next_position,
    input  wire                      last_position,
    output wire                      group_start,
    output reg  [             A-1:0] neuron,
    output reg  [             A-1:0] column,
    output reg  [      WEIGHT_A-1:0] row_address,
    output wire                      read_synapses,
    output wire                      read_input,
    output wire                      read_window,
    // Running the tile
    output wire                      net_enable,
    output reg  [               2:0] rotation,
    output reg                       first_tile,
    output reg                       last_tile,
    output wire                      capture,
    output wire                      store,
    output wire [$clog2(ROWS+1)-1:0] lane
);
  localparam [3:0] IDLE = 0, FETCH = 1, INTAKE = 2, WAIT = 3, GROUP = 4, LOAD = 5, OPEN = 6, WINDOW = 7, DRAIN = 8,
      CAPTURE = 9, STORE = 10, SCAN = 11, NEXT = 12, FINISH = 13;
  localparam integer PITCH = ROWS / BANKS, L = $clog2(ROWS + 1), C = $clog2(COLUMNS + 1);
  localparam integer LEAD_MASK = ((COLUMNS | 8) & -(COLUMNS | 8)) - 1;
  localparam integer LAST_COLUMN = COLUMNS - 1, LAST_ROW = PITCH - 1, LAST_BANK_LANE = ROWS - PITCH;
  localparam [A-1:0] ZERO = 0, ONE = 1;

  reg  [         3:0] state;
  reg  [        23:0] waiting;  // patterns whose result is not in memory yet
  reg                 first_layer;
  reg  [       A-1:0] tile_column;  // the first of this tile
  reg  [WEIGHT_A-1:0] group_address;
  reg  [       C-1:0] column_in_tile;
  reg  [       L-1:0] row;  // in each bank
  reg  [       L-1:0] bank_lane;  // the first lane of the bank that is being stored
  wire                closing;

  wire [         2:0] lead = slot & LEAD_MASK[2:0];
  wire [       A-1:0] next_column = column + ONE, next_neuron = neuron + ONE;
  wire [WEIGHT_A-1:0] next_row_address = row_address + row_size;
  wire                last_column = column_in_tile == LAST_COLUMN[C-1:0], last_row = row == LAST_ROW[L-1:0];
  wire                last_bank = bank_lane == LAST_BANK_LANE[L-1:0];
  wire                position_done = neuron == neurons;

  assign busy = state != IDLE || waiting != 24'd0;
  assign restart_table = state == IDLE && waiting != 24'd0;
  assign fetch = state == FETCH;
  assign intake = state == INTAKE;
  assign first_position = state == WAIT;
  assign next_position = state == NEXT && position_done;
  assign group_start = state == GROUP;
  assign read_synapses = state == LOAD;
  assign read_input = state == LOAD && row == {L{1'b0}};
  assign read_window = state == SCAN;
  assign capture = state == CAPTURE;
  assign store = state == STORE;
  assign lane = bank_lane + row;

  dmnn_iteration_counter #(.R(R)) iteration (
      .clk(clk), .rst(rst), .open(state == OPEN), .net_enable(net_enable), .closing(closing));

  always @(posedge clk)
    if (rst) waiting <= 24'd0;
    else if (start) waiting <= patterns;
    else if (state == FINISH && result_done) waiting <= waiting - 24'd1;

  always @(posedge clk) begin
    case (state)
      IDLE: if (restart_table) {state, first_layer, odd_layer} <= {FETCH, 2'b10};
      FETCH: if (fetched) state <= first_layer ? INTAKE : WAIT;
      INTAKE: if (intake_done) {state, first_layer} <= {WAIT, 1'b0};
      WAIT: begin
        {neuron, group_address} <= {ZERO, weight_base};
        if (!last_layer || results_empty) state <= GROUP;
      end
      GROUP: begin
        state <= pool ? SCAN : LOAD;
        {column, tile_column} <= {2{pool ? ZERO : -{{A - 3{1'b0}}, lead}}};
        {row_address, rotation, first_tile, last_tile} <= {group_address, slot - lead, 2'b10};
        {column_in_tile, row, bank_lane} <= 0;
      end
      LOAD: begin
        {column, column_in_tile} <= {next_column, column_in_tile + 1'b1};
        if (column == patch_size) last_tile <= 1'b1;
        if (last_column) column_in_tile <= {C{1'b0}};
        if (last_column && last_row) {state, tile_column} <= {OPEN, next_column};
        else if (last_column) {column, row, row_address} <= {tile_column, row + 1'b1, next_row_address};
      end
      OPEN: begin
        {state, row, row_address} <= {WINDOW, {L{1'b0}}, group_address};
        if (last_tile) group_address <= next_row_address;
      end
      WINDOW: if (closing) {state, first_tile, rotation} <= {last_tile ? DRAIN : LOAD, 1'b0, rotation + COLUMNS[2:0]};
      DRAIN: state <= CAPTURE;
      CAPTURE: state <= STORE;
      STORE: begin
        neuron <= next_neuron;
        if (last_bank) {bank_lane, row} <= {{L{1'b0}}, row + 1'b1};
        else bank_lane <= bank_lane + PITCH[L-1:0];
        if (last_bank && last_row || next_neuron == neurons) state <= NEXT;
      end
      SCAN: begin
        column <= next_column;
        if (next_column == patch_size) {state, neuron} <= {NEXT, next_neuron};
      end
      NEXT: begin
        state <= GROUP;
        if (position_done) {neuron, group_address} <= {ZERO, weight_base};
        if (position_done && last_position) {state, odd_layer} <= {last_layer ? FINISH : FETCH, !odd_layer};
      end
      default: if (result_done) state <= IDLE;
    endcase
    if (rst) state <= IDLE;
  end
endmodule

`default_nettype wire
