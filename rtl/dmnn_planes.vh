// Bit planes. A module serves LANES of Kim's elements side by side; LANES = 1 is the element as he drew it.
// A vector of W-bit numbers is W planes of LANES bits: bit b of lane i is vector[b * LANES + i].
// A whole layer is then a few wide gates, which simulates fast and synthesises to the same cells.
// Lanes form a grid: the element in row i of column c is lane c * PITCH + i. A row is a neuron's synapses; neuron
// bodies form a single row. Columns and planes are padded to fit machine words. Nothing reads the padding, so
// synthesis removes it.

function automatic integer round_up(input integer count, input integer step);
  round_up = (count + step - 1) / step * step;
endfunction

function automatic integer pitch_for(input integer rows);
  pitch_for = rows > 32 ? round_up(rows, 32) : 1 << $clog2(rows);
endfunction

// Bus words that carry `count` numbers of r bits.
function automatic integer words_for(input integer count, input integer r);
  words_for = round_up(count, 32 / r) / (32 / r);
endfunction

// The plane width for `count` inputs or neurons: every field of their last bus word has a lane.
function automatic integer lanes_for(input integer count, input integer r);
  lanes_for = round_up(words_for(count, r) * (32 / r), 32);
endfunction
