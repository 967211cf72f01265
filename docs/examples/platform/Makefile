# Copy this directory anywhere. If dmnn is installed under another PREFIX, add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH.
CXXFLAGS ?= -O2
platform: platform.cpp
	$(CXX) -std=c++17 $(CXXFLAGS) $< $(shell pkg-config --cflags --libs dmnn-systemc) -o $@

MODEL ?= tlm
WEIGHTS = $(shell pkg-config --variable=share dmnn-systemc)/weights
.PHONY: run
run: platform
	./platform $(MODEL) $(WEIGHTS)/xor.json $(WEIGHTS)/xor.csv $(WEIGHTS)/digits5.json $(WEIGHTS)/digits5_ideal.csv
