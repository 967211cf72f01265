"""Usage: python3 pulses.py TABLE.csv

Trains on a table of numbers with a header and the class last, and runs it on the Verilog. Writes the network to
network.json, and a learning curve and a pulse raster to pulses.png.
"""
import sys

import matplotlib.pyplot as plt
import numpy as np

import dmnn

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
X, y = table[:, :-1], table[:, -1]
network = dmnn.train(X, y, hidden=[16], bits=8, noise=0.1)
network.save("network.json")
print(network.run(X, engine="rtl").tolist())

figure, (curve, raster) = plt.subplots(1, 2, figsize=(11, 4), width_ratios=(3, 4), layout="constrained")
history = network.history
assert history is not None
for stage in ("training", "fine-tuning"):
    curve.semilogy(history.epoch, np.where(history.stage == stage, history.loss, np.nan), label=stage)
curve.set(title="Learning curve", xlabel="epoch", ylabel="loss")
curve.legend()

winner = int(network.run(X[:1]).argmax())
trace = network.trace(X[0], layer=2, neuron=winner)
colours = ["tab:blue" if weight >= 0 else "tab:red" for weight in network.weights[1][winner]] + ["black"]
raster.eventplot([np.flatnonzero(row) for row in [*trace.products, trace.increments]], colors=colours, linelengths=0.8)
raster.set(title=f"Products of output {winner}, which counts {trace.count} (inhibitory in red)", xlabel="clock")
raster.set_yticks([0, 4, 8, 12, 16, 17], ["synapse 0", "4", "8", "12", "bias", "output"])
figure.savefig("pulses.png")
