// Times the same chunks of upload, kernel and download on one stream and on three.
// See docs/performance.md.
#include <algorithm>
#include <chrono>
#include <clprog/clprog.hpp>
#include <cstdio>
#include <span>
#include <vector>

using namespace clprog;

namespace {

const char* const source = R"(
__kernel void churn(int steps, __global uint* values) {
    uint x = values[get_global_id(0)];
    for (int i = 0; i < steps; ++i) x = (x ^ x >> 15) * 2654435761u + 1;
    values[get_global_id(0)] = x;
})";

constexpr std::size_t chunk = std::size_t{2} << 20;
constexpr std::size_t chunks = 32;
constexpr int rounds = 7;
constexpr std::size_t checked_stride = chunk / 8 + 1;

unsigned churned(unsigned x, int steps) {
    for (int i = 0; i < steps; ++i) x = (x ^ x >> 15) * 2654435761U + 1;
    return x;
}

class Pipeline {
public:
    explicit Pipeline(const Program& program)
        : churn_(program.declare("churn")),
          in_(program.context(), chunk * chunks),
          out_(program.context(), in_.size()) {
        while (buffers_.size() < 3) buffers_.emplace_back(program.context(), chunk);
        for (std::size_t i = 0; i < in_.size(); ++i) in_[i] = static_cast<unsigned>(i);
    }

    double seconds(int steps, const Stream& up, const Stream& compute, const Stream& down) {
        for (std::size_t i = 0; i < out_.size(); i += checked_stride) out_[i] = 0;
        const auto start = std::chrono::steady_clock::now();
        std::vector<PendingCall> transfers;
        for (std::size_t i = 0; i < chunks; ++i) {
            DeviceArray<unsigned>& buffer = buffers_[i % buffers_.size()];
            transfers.push_back(up.upload(buffer, std::span(in_).subspan(i * chunk, chunk)));
            churn_.on(compute)(Grid{chunk}.local(256), steps, buffer);
            transfers.push_back(down.download(buffer, std::span(out_).subspan(i * chunk, chunk)));
        }
        for (PendingCall& transfer : transfers) transfer.wait();
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

        for (std::size_t i = 0; i < out_.size(); i += checked_stride) {
            if (out_[i] != churned(in_[i], steps)) throw Error("the result is wrong");
        }
        return elapsed.count();
    }

private:
    Kernel churn_;
    PinnedArray<unsigned> in_;
    PinnedArray<unsigned> out_;
    std::vector<DeviceArray<unsigned>> buffers_;
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace

int main() try {
    const Program program(source);
    Pipeline pipeline(program);
    const Stream first(program.context());
    const Stream second(program.context());
    const Stream third(program.context());
    std::printf("%s through %s: %zu chunks of 8 MiB each way, median of %d\n", program.device().name().c_str(),
                program.device().properties().backend.c_str(), chunks, rounds);
    // From all transfer to nearly all arithmetic, where there is little to overlap.
    for (const int steps : {1, 100, 500, 2000, 10'000}) {
        std::vector<double> one;
        std::vector<double> three;
        for (int round = 0; round < rounds; ++round) {
            one.push_back(pipeline.seconds(steps, first, first, first));
            three.push_back(pipeline.seconds(steps, first, second, third));
        }
        std::printf("  %5d steps: one stream %7.2f ms, three %7.2f ms, %.2f times as fast\n", steps, median(one) * 1e3,
                    median(three) * 1e3, median(one) / median(three));
        std::fflush(stdout);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
