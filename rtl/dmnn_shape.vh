// Reads the parameter SIZES: 16 bits a layer, the number of inputs (without the bias) lowest.

function automatic integer size(input integer index);
  size = {16'd0, SIZES[16*index+:16]};
endfunction

function automatic integer synapses_in(input integer index);
  synapses_in = size(index) * (size(index - 1) + 1);
endfunction

function automatic integer synapses_before(input integer index);
  integer k;
  begin
    synapses_before = 0;
    for (k = 1; k < index; k = k + 1) synapses_before = synapses_before + synapses_in(k);
  end
endfunction
