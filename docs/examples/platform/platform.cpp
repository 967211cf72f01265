// A virtual platform: one host, a router, and two coprocessors of different shapes.
// Usage: platform tlm|rtl NET DATA NET DATA. Prints a line of counts per pattern.
#include <iostream>
#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <vector>

#include "sim/systemc/host.h"
#include "sim/systemc/rtl_coprocessor.h"
#include "sim/systemc/tlm_coprocessor.h"

namespace {

// Target k has the k-th window of addresses.
struct router : sc_core::sc_module {
    tlm_utils::simple_target_socket<router> in{"in"};
    tlm_utils::multi_passthrough_initiator_socket<router> out{"out"};

    explicit router(const sc_core::sc_module_name &name) : sc_module(name) {
        in.register_b_transport(this, &router::b_transport);
    }

    void b_transport(tlm::tlm_generic_payload &payload, sc_core::sc_time &delay) {
        const uint64_t index = payload.get_address() / dmnn::target::window;
        if (index >= out.size())
            return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
        payload.set_address(payload.get_address() % dmnn::target::window);
        out[static_cast<int>(index)]->b_transport(payload, delay);
    }
};

// A network and its patterns, as the driver takes them.
struct job {
    std::unique_ptr<dmnn_image, decltype(&dmnn_image_free)> image{nullptr, dmnn_image_free};
    std::vector<uint16_t> inputs;

    job(const char *net_path, const char *data_path) {
        dmnn_error error{};
        const dmnn_data_options options{};
        dmnn_net *net = dmnn_net_read(net_path, &error);
        dmnn_data *data = net ? dmnn_data_read(data_path, &options, net, &error) : nullptr;
        if (data) {
            inputs.resize(data->rows * net->shape.size[0]);
            if (dmnn_encode_rows(net, data, 0, data->rows, net->shape.bits, inputs.data(), &error))
                image.reset(dmnn_image_compile(net, net->shape.bits, &error));
        }
        dmnn_data_free(data);
        dmnn_net_free(net);
        dmnn::require(image != nullptr, error);
    }

    void run(dmnn_driver driver) const {
        const size_t patterns = inputs.size() / image->shape.size[0], outputs = dmnn_outputs(&image->shape);
        std::vector<uint16_t> counts(patterns * outputs);
        const dmnn_batch batch = {patterns, inputs.data(), counts.data(), nullptr};
        dmnn_error error{};
        dmnn::require(dmnn_host_load(&driver, image.get(), &error) && dmnn_host_run(&driver, &batch, &error), error);
        for (size_t i = 0; i < counts.size(); i++)
            std::cout << counts[i] << ((i + 1) % outputs ? ',' : '\n');
    }
};

} // namespace

int sc_main(int argc, char **argv) {
    const std::string model = argc == 6 ? argv[1] : "";
    if (model != "tlm" && model != "rtl") {
        std::cerr << "Usage: platform tlm|rtl NET DATA NET DATA\n";
        return 2;
    }
    const job jobs[] = {{argv[2], argv[3]}, {argv[4], argv[5]}};
    const sc_core::sc_time period(20, sc_core::SC_NS);

    dmnn::host host("host", period, [&jobs](dmnn::host &self) {
        for (int k = 0; k < 2; k++)
            jobs[k].run(self.driver(static_cast<uint64_t>(k) * dmnn::target::window, k));
        self.sync();
        std::cout << "done at " << sc_core::sc_time_stamp() << '\n';
        sc_core::sc_stop();
    });
    router bus("bus");
    host.socket(bus.in);

    std::unique_ptr<dmnn::target> coprocessors[2];
    sc_core::sc_signal<bool> irqs[2];
    for (int k = 0; k < 2; k++) {
        const char *name = k ? "second" : "first";
        if (model == "tlm")
            coprocessors[k] = std::make_unique<dmnn::tlm_coprocessor>(name, jobs[k].image->shape, period);
        else
            coprocessors[k] = std::make_unique<dmnn::rtl_coprocessor>(name, jobs[k].image->shape, period);
        bus.out(coprocessors[k]->socket);
        coprocessors[k]->irq(irqs[k]);
        host.irq(irqs[k]);
    }
    sc_core::sc_start();
    return 0;
}
