// Whether a grid of synapses loads a row at a time, behind gated clocks, so that simulating its download takes linear
// time. Smaller grids simulate faster, and take less area, as one shift register.
function automatic is_large_grid(input integer columns, input integer rows);
  is_large_grid = rows > 1 && columns * rows > 4096;
endfunction
