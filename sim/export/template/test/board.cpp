// Usage: board HOST [drop|add|flip N]
// Simulates dmnn_serial at its pins behind a pseudo-terminal, and runs `HOST TERMINAL`. With a fault, every Nth byte on
// the line, in either direction, is dropped, is duplicated, or has a bit inverted.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <poll.h>
#include <pty.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

#include "Vdmnn_serial.h"

namespace {
struct FaultInjector {
    std::string kind;
    unsigned long interval = 0, byte_count = 0;

    // The bytes that arrive when `byte` is sent.
    std::string transmit(uint8_t byte) {
        if (!interval || ++byte_count % interval)
            return std::string(1, static_cast<char>(byte));
        if (kind == "flip")
            return std::string(1, static_cast<char>(byte ^ 1U << byte_count / interval % 8));
        return std::string(kind == "add" ? 2 : 0, static_cast<char>(byte));
    }
};

class Board {
public:
    Board(VerilatedContext *context, int terminal, FaultInjector *faults)
        : model_(context), terminal_(terminal), faults_(faults) {
        for (int i = 0; i < 300; i++) // the power-on reset
            clock(true);
        sampling_ = true;
    }

    void send(uint8_t byte) {
        for (const char arriving : faults_->transmit(byte))
            for (uint32_t frame = 1U << 9 | uint32_t{static_cast<uint8_t>(arriving)} << 1; frame; frame >>= 1)
                drive_bit(frame & 1);
    }

    // One bit's time on the line to the board.
    void drive_bit(bool level) {
        for (int i = 0; i < CLOCKS_PER_BIT; i++)
            clock(level);
    }

private:
    void clock(bool level) {
        model_.rx = level;
        model_.clk = 0;
        model_.eval();
        model_.clk = 1;
        model_.eval();
        if (sampling_)
            sample_tx();
    }

    // Samples the middle of each bit, and passes on a byte that has its stop bit.
    void sample_tx() {
        if ((rx_clocks_ == 0 && model_.tx) || rx_clocks_++ % CLOCKS_PER_BIT != CLOCKS_PER_BIT / 2)
            return;
        if (rx_clocks_ < 9 * CLOCKS_PER_BIT) {
            byte_ = static_cast<uint8_t>(byte_ >> 1 | model_.tx << 7);
            return;
        }
        const std::string arriving = model_.tx ? faults_->transmit(byte_) : "";
        if (write(terminal_, arriving.data(), arriving.size()) < 0)
            std::perror("board");
        rx_clocks_ = 0;
    }

    Vdmnn_serial model_;
    const int terminal_;
    FaultInjector *const faults_;
    bool sampling_ = false;
    int rx_clocks_ = 0; // clocks into the byte from the board
    uint8_t byte_ = 0;
};
} // namespace

int main(int argc, char **argv) {
    FaultInjector faults;
    if (argc == 4)
        faults.kind = argv[2], faults.interval = std::strtoul(argv[3], nullptr, 10);
    if (argc != 2 && !(faults.interval && (faults.kind == "drop" || faults.kind == "add" || faults.kind == "flip"))) {
        std::fputs("Usage: board HOST [drop|add|flip N]\n", stderr);
        return 2;
    }
    int board_end, host_end, status = 0;
    const pid_t host = openpty(&board_end, &host_end, nullptr, nullptr, nullptr) == 0 ? fork() : -1;
    if (host == 0)
        execl(argv[1], argv[1], ttyname(host_end), nullptr);
    if (host <= 0) {
        std::perror(argv[1]);
        return 2;
    }
    VerilatedContext context;
    context.randReset(2);
    Board board(&context, board_end, &faults);
    // Long after any reply has ended the board waits for the host, so that an idle simulation costs nothing.
    for (int idle_byte_count = 0; waitpid(host, &status, WNOHANG) == 0; idle_byte_count++) {
        pollfd incoming = {board_end, POLLIN, 0};
        uint8_t byte;
        if (poll(&incoming, 1, idle_byte_count > 12 ? 10 : 0) > 0 && read(board_end, &byte, 1) == 1) {
            board.send(byte);
            idle_byte_count = 0;
        } else {
            for (int bit = 0; bit < 10; bit++)
                board.drive_bit(true);
        }
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}
