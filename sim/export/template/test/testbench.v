// Downloads load.hex, streams patterns.hex through dmnn_top, and compares the counts with results.hex. It uses the pins
// only, so dmnn_top may be a netlist. Run it from the directory above; +waves=FILE dumps every signal as a VCD.
// It prints PASS, or ends with $fatal on a wrong or unknown value, a refused access, a hang, or a file of the wrong length.
`default_nettype none

module testbench;
  // verilator lint_off UNUSED
  `include "dmnn_registers.vh"
  // verilator lint_on UNUSED
  `include "lengths.vh"
  localparam integer TIMEOUT_CLOCKS = 2 * LATENCY + 20 * (IN_WORDS + OUT_WORDS) + 100;
  localparam integer COUNTS_PER_WORD = 32 / COUNT_BITS;
  // Progress: a line for every so many words of the download, and for up to 16 results.
  localparam integer LOAD_INTERVAL = 4000, RESULT_INTERVAL = (PATTERNS + 15) / 16;

  reg [31:0] load[0:LOAD_WORDS-1], patterns[0:PATTERNS*IN_WORDS-1], results[0:PATTERNS*OUT_WORDS-1];

  reg clk, aresetn, awvalid, wvalid, arvalid;
  reg [11:0] address;
  reg [31:0] wdata;
  wire awready, wready, bvalid, arready, rvalid, irq;
  wire [1:0] bresp, rresp;
  wire [31:0] rdata;

  dmnn_top top (
      .aclk(clk), .aresetn(aresetn), .irq(irq),
      .awaddr(address), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wstrb(4'hf), .wvalid(wvalid), .wready(wready), .bresp(bresp), .bvalid(bvalid), .bready(1'b1),
      .araddr(address), .arvalid(arvalid), .arready(arready),
      .rdata(rdata), .rresp(rresp), .rvalid(rvalid), .rready(1'b1));

  integer clocks, last_transfer_clock;
  reg [31:0] read_value;

  // Pins are read and driven at the falling edge.
  task tick;
    begin
      #5 clk = 1'b1;
      #5 clk = 1'b0;
      clocks = clocks + 1;
      if (clocks - last_transfer_clock > TIMEOUT_CLOCKS)
        $fatal(1, "FAIL: no progress since clock %0d", last_transfer_clock);
    end
  endtask

  task access_register(input write, input [11:0] register, input [31:0] value);
    reg [2:0] ready;
    begin
      {awvalid, wvalid, arvalid, address, wdata} = {write, write, !write, register, value};
      while ((write ? bvalid : rvalid) !== 1'b1) begin
        ready = {awready, wready, arready};
        tick;
        {awvalid, wvalid, arvalid} = {awvalid, wvalid, arvalid} & ~ready;
      end
      if ((write ? bresp : rresp) !== 2'b00) $fatal(1, "FAIL: register %h refused an access", register);
      if (!write && ^rdata !== 1'b0 && ^rdata !== 1'b1) $fatal(1, "FAIL: register %h reads %h", register, rdata);
      if (register != REG_STATUS) last_transfer_clock = clocks;
      read_value = rdata;
      tick;
    end
  endtask

  // $readmemh only warns about a file of the wrong length.
  // verilator lint_off UNUSED
  task check_word_count(input [8*32-1:0] path, input integer expected);
    integer file, word_count, length;
    reg [31:0] word;
    reg [8*256-1:0] comment;
    begin
      file = $fopen(path, "r");
      if (file == 0) $fatal(1, "FAIL: cannot read %0s", path);
      word_count = 0;
      length = 1;
      while (length > 0)
        if ($fscanf(file, "%h", word) == 1) word_count = word_count + 1;
        else length = $fgets(comment, file);
      $fclose(file);
      if (word_count == 0) $fatal(1, "FAIL: %0s is empty", path);
      if (word_count != expected) $fatal(1, "FAIL: %0s has %0d words, expected %0d", path, word_count, expected);
    end
  endtask
  // verilator lint_on UNUSED

  task check_result(input integer pattern);
    integer index, offset;
    reg [31:0] expected;
    reg [COUNT_BITS-1:0] counts[0:OUTPUTS-1];
    begin
      for (index = 0; index < OUTPUTS; index = index + 1) begin
        offset = index % COUNTS_PER_WORD * COUNT_BITS;
        if (offset == 0) access_register(1'b0, REG_RESULT, 32'd0);
        expected = results[pattern*OUT_WORDS+index/COUNTS_PER_WORD];
        counts[index] = read_value[offset+:COUNT_BITS];
        if (counts[index] !== expected[offset+:COUNT_BITS])
          $fatal(1, "FAIL: pattern %0d, output %0d: count %0d, expected %0d", pattern, index, counts[index],
                 expected[offset+:COUNT_BITS]);
        if ((index == OUTPUTS - 1 || (index + 1) % COUNTS_PER_WORD == 0) && read_value !== expected)
          $fatal(1, "FAIL: pattern %0d: the spare bits after output %0d differ", pattern, index);
      end
      if (pattern % RESULT_INTERVAL == 0) begin
        $write("pattern %0d of %0d: counts", pattern, PATTERNS);
        for (index = 0; index < OUTPUTS; index = index + 1) $write(" %0d", counts[index]);
        $display;
        $fflush;
      end
    end
  endtask

  integer load_word_count;

  task write_load_words(input integer count);
    repeat (count) begin
      access_register(1'b1, REG_LOAD, load[load_word_count]);
      load_word_count = load_word_count + 1;
      if (load_word_count % LOAD_INTERVAL == 0 || load_word_count == LOAD_WORDS) begin
        $display("downloaded %0d of %0d words", load_word_count, LOAD_WORDS);
        $fflush;
      end
    end
  endtask

  // For a folded core, each line of layers.hex has a descriptor, and then the number of words of load.hex that follow it.
  localparam integer LAYER_WORDS = DESCRIPTORS * (FIELDS + 1);
  reg [31:0] layers[0:(LAYER_WORDS > 0 ? LAYER_WORDS - 1 : 0)];

  integer i, sent, received;
  reg [31:0] status;
  reg [8*1024-1:0] wave_path;

  initial begin
    {clk, aresetn, awvalid, wvalid, arvalid, address, wdata} = 49'd0;
    {clocks, last_transfer_clock} = 64'd0;
    if ($value$plusargs("waves=%s", wave_path)) begin
      $dumpfile(wave_path);
      $dumpvars(0, testbench);
    end
    check_word_count("load.hex", LOAD_WORDS);
    check_word_count("test/patterns.hex", PATTERNS * IN_WORDS);
    check_word_count("test/results.hex", PATTERNS * OUT_WORDS);
    $readmemh("load.hex", load);
    $readmemh("test/patterns.hex", patterns);
    $readmemh("test/results.hex", results);
    repeat (2) tick;
    aresetn = 1'b1;
    tick;

    access_register(1'b0, REG_ID, 32'd0);
    if (read_value !== ID_VALUE) $fatal(1, "FAIL: ID reads %h", read_value);
    load_word_count = 0;
    if (DESCRIPTORS == 0) write_load_words(LOAD_WORDS);
    else begin
      check_word_count("layers.hex", LAYER_WORDS);
      $readmemh("layers.hex", layers);
    end
    for (i = 0; i != LAYER_WORDS; i = i + 1)
      if (i % (FIELDS + 1) < FIELDS) access_register(1'b1, REG_LAYER, layers[i]);
      else write_load_words(layers[i]);
    access_register(1'b1, REG_IRQ_ENABLE, 32'd1 << STATUS_ROOM | 32'd1 << STATUS_RESULT);
    access_register(1'b1, REG_START, PATTERNS);

    sent = 0;
    received = 0;
    while (received < PATTERNS) begin
      while (irq !== 1'b1) tick;
      access_register(1'b0, REG_STATUS, 32'd0);
      status = read_value;
      if (status[STATUS_ROOM] && sent < PATTERNS) begin
        for (i = 0; i < IN_WORDS; i = i + 1) access_register(1'b1, REG_PATTERN, patterns[sent*IN_WORDS+i]);
        sent = sent + 1;
        if (sent == PATTERNS) access_register(1'b1, REG_IRQ_ENABLE, 32'd1 << STATUS_RESULT);
      end
      if (status[STATUS_RESULT]) begin
        check_result(received);
        received = received + 1;
      end
    end
    access_register(1'b0, REG_STATUS, 32'd0);
    if (read_value[STATUS_RESULT] || !read_value[STATUS_IDLE]) $fatal(1, "FAIL: STATUS reads %h after the last result", read_value);
    $display("PASS: %0d patterns in %0d clocks", PATTERNS, clocks);
    $finish;
  end
endmodule

`default_nettype wire
