// The tap table: sixteen maximal-length feedback masks for each LFSR width r, slot 0 leftmost.
// Widths below 7 have fewer than sixteen primitive polynomials, and repeat them in order.
// Even slots serve synapses and odd slots neuron bodies, so the two streams of an AND never share a polynomial.
// The C model's table is generated from these rows. They are part of the network file format:
// other taps give a stored network other counts.
function automatic [255:0] tap_row(input integer r);
  begin
    case (r)
      3:  tap_row = 256'h0005_0006_0005_0006_0005_0006_0005_0006_0005_0006_0005_0006_0005_0006_0005_0006;
      4:  tap_row = 256'h0009_000c_0009_000c_0009_000c_0009_000c_0009_000c_0009_000c_0009_000c_0009_000c;
      5:  tap_row = 256'h0012_0014_0017_001b_001d_001e_0012_0014_0017_001b_001d_001e_0012_0014_0017_001b;
      6:  tap_row = 256'h0021_002d_0030_0033_0036_0039_0021_002d_0030_0033_0036_0039_0021_002d_0030_0033;
      7:  tap_row = 256'h0041_0044_0047_0048_004e_0053_0055_005c_0060_0065_0069_006a_0072_0078_005f_007b;
      8:  tap_row = 256'h008e_0095_0096_00a6_00b1_00b2_00b4_00b8_00c3_00c6_00d4_00e1_00af_00e7_00f3_00fa;
      9:  tap_row = 256'h0108_010d_0110_0116_0119_012c_0134_0143_0151_0152_0168_0189_018a_0191_0198_01b0;
      10: tap_row = 256'h0204_020d_0213_0232_0240_0245_0286_028c_0298_02a1_02c2_0309_030a_0312_0344_0360;
      11: tap_row = 256'h0402_0415_0431_0446_0458_0486_0494_04a8_0503_050a_0530_0581_05a0_060c_0644_0702;
      12: tap_row = 256'h0829_0834_084c_0868_0883_0891_08b0_08c2_0960_0990_0a03_0a18_0b04_0c48_0ca0_0e02;
      13: tap_row = 256'h100d_1032_1061_108a_10e0_1144_1212_1241_1302_1411_1484_1501_1620_1824_1882_1a20;
      14: tap_row = 256'h2015_2029_2089_2106_2184_2221_240c_2441_2700_2812_2a01_2c10_300a_3088_3204_3408;
      15: tap_row = 256'h4001_4040_408a_4109_4241_4308_4482_4812_4884_4c10_5048_5202_5a00_6024_6180_6480;
      default: tap_row = 256'h0;
    endcase
  end
endfunction
