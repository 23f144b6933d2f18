// Random sequences of calls, resizes, transfers, views, streams and `keep`, against a model on the host.
#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <random>
#include <span>

#include "helpers.hpp"

using namespace clprog;

namespace {

using Words = std::vector<unsigned>;

const char* const mix_kernel = R"(
__kernel void mix_up(uint count, uint factor, __global const uint* in, __global uint* state, __global uint* out) {
    const size_t i = get_global_id(0);
    if (i >= count) return;
    state[i] = state[i] * factor + in[i];
    if (i % 3 != 0) out[i] = state[i] ^ factor;
})";

enum Role : std::size_t { In, State, Out };
constexpr std::size_t first_array = 2;

class RandomCalls {
public:
    RandomCalls(const Program& program, unsigned seed, std::size_t large_size)
        : random_(seed),
          large_size_(large_size),
          kernel_(program.declare("mix_up", ArgScalar<unsigned>(), ArgScalar<unsigned>(factor_),
                                  ArgArray<unsigned, Access::Read>(Words{}), ArgArray<unsigned>(Words{}),
                                  ArgArray<unsigned, Access::Write>(Words{}))) {
        for (const Role role : {In, State, Out}) {
            device_arrays_.emplace_back(program.context());
            held_[role] = &own_[role];
        }
    }

    void step() {
        const auto role = static_cast<Role>(below(3));
        switch (below(8)) {
            case 0:
                on_device_[role].resize(any_size());
                return device_arrays_[role].resize(on_device_[role].size());
            case 1:
                on_device_[role] = any_words();
                return device_arrays_[role].upload(on_device_[role]);
            case 2:
                own_[role] = any_words();
                held_[role] = &own_[role];
                return kernel_.upload(first_array + role, own_[role]);
            case 3:
                return compare(role);
            case 4:
                return refused_call();
            default:
                return call();
        }
    }

    void compare(Role role) {
        Words seen(kernel_.size(first_array + role));
        kernel_.download(first_array + role, seen);
        REQUIRE((seen == *held_[role]));
        REQUIRE((device_arrays_[role].to_vector() == on_device_[role]));
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    std::size_t any_size() { return below(12) == 0 ? below(large_size_) : below(40); }

    Words any_words() {
        Words words(any_size());
        std::generate(words.begin(), words.end(), [this] { return static_cast<unsigned>(random_()); });
        return words;
    }

    /// Picks keep, a device array or `host`, and does to the model what that does before a launch.
    Argument any_array(Role role, std::optional<Words>& host) {
        switch (below(3)) {
            case 0:
                return keep;
            case 1:
                held_[role] = &on_device_[role];
                return device_arrays_[role];
            default:
                host = any_words();
                own_[role] = role == Out ? Words(host->size()) : *host;
                held_[role] = &own_[role];
                return *host;
        }
    }

    void call() {
        std::array<std::optional<Words>, 3> hosts;
        std::vector<Argument> arguments(first_array);
        for (const Role role : {In, State, Out}) arguments.push_back(any_array(role, hosts[role]));
        const std::size_t count = std::min({held_[In]->size(), held_[State]->size(), held_[Out]->size()});
        arguments[0] = count;
        if (below(2) == 0) arguments[1] = factor_ = static_cast<unsigned>(below(3));

        const Grid grid = Grid{count}.local(8).round_up();
        if (below(4) == 0) {
            kernel_.call_async(grid, arguments).wait();
        } else {
            kernel_.call(grid, arguments);
        }
        for (std::size_t i = 0; i < count; ++i) {
            (*held_[State])[i] = (*held_[State])[i] * factor_ + (*held_[In])[i];
            if (i % 3 != 0) (*held_[Out])[i] = (*held_[State])[i] ^ factor_;
        }
        for (const Role role : {In, State, Out}) {
            if (hosts[role]) REQUIRE((*hosts[role] == *held_[role]));
        }
    }

    void refused_call() {
        Words state = any_words();
        REQUIRE_THROWS_AS(kernel_(Grid{1}, 1, factor_ + 1, any_words(), state, 0), ArgumentError);
    }

    std::mt19937 random_;
    std::size_t large_size_;
    unsigned factor_ = 3;
    Kernel kernel_;
    std::vector<DeviceArray<unsigned>> device_arrays_;
    std::array<Words, 3> own_;
    std::array<Words, 3> on_device_;
    std::array<Words*, 3> held_ = {};
};

/// Works on parts of three arrays through several streams, and waits for nothing until it compares.
class RandomStreamWork {
public:
    RandomStreamWork(const Program& program, unsigned seed, std::size_t size)
        : random_(seed),
          size_(size),
          context_(program.context()),
          kernel_(program.declare("mix_up", named("out", ArgArray<unsigned, Access::Write>()))) {
        for (Words& model : models_) {
            model.resize(size);
            arrays_.emplace_back(context_, size);
        }
    }

    void step() {
        const std::size_t count = below(below(4) == 0 ? size_ : 40);
        const Part part = any_part(below(3), count);
        switch (below(10)) {
            case 0:
                return replace_streams();
            case 1:
                std::ranges::fill(part.model, static_cast<unsigned>(count));
                return part.view.fill(static_cast<unsigned>(count));
            case 2:
                return copy(any_part(below(3), count), part);
            case 3:
                return grow(below(3));
            case 4:
            case 5:
                return upload(part);
            case 6:
                return download(part);
            default:
                return call(count);
        }
    }

    void compare() {
        pending_.clear();
        for (const auto& [seen, expected] : downloads_) REQUIRE((seen == expected));
        for (const Role role : {In, State, Out}) REQUIRE((arrays_[role].to_vector() == models_[role]));
    }

private:
    struct Part {
        DeviceView<unsigned> view;
        std::span<unsigned> model;

        [[nodiscard]] Words words() const { return {model.begin(), model.end()}; }
    };

    std::size_t below(std::size_t bound) { return random_() % bound; }

    // Every other one is aligned, and so used in place.
    Part any_part(std::size_t array, std::size_t count) {
        const std::size_t step = below(2) == 0 ? 1 : 128;
        const std::size_t first = below(models_[array].size() - count + 1) / step * step;
        return {arrays_[array].view(first, count), std::span(models_[array]).subspan(first, count)};
    }

    const Stream& any_stream() {
        if (streams_.empty()) streams_.emplace_back(context_);
        return streams_[below(streams_.size())];
    }

    // At times there is none left, and the context stops keeping order.
    void replace_streams() {
        if (below(3) == 0) streams_.clear();
        if (below(3) != 0) streams_.emplace_back(context_);
    }

    static void copy(const Part& from, const Part& to) {
        std::ranges::copy(from.words(), to.model.begin());
        to.view.copy_from(from.view);
    }

    void grow(std::size_t array) {
        models_[array].resize(models_[array].size() + below(5));
        arrays_[array].resize(models_[array].size());
    }

    void upload(const Part& part) {
        std::ranges::generate(part.model, [this] { return static_cast<unsigned>(random_()); });
        pending_.push_back(any_stream().upload(part.view, part.words()));
    }

    void download(const Part& part) {
        Words& seen = downloads_.emplace_back(Words(part.model.size()), part.words()).first;
        pending_.push_back(any_stream().download(part.view, seen));
    }

    void call(std::size_t count) {
        const Part in = any_part(In, count);
        const Part state = any_part(State, count);
        const Part out = any_part(Out, count);
        const Kernel kernel = below(4) == 0 ? kernel_ : kernel_.on(any_stream());
        kernel(Grid{count}.local(8).round_up(), count, 3, in.view, state.view, out.view);
        for (std::size_t i = 0; i < count; ++i) {
            state.model[i] = state.model[i] * 3 + in.model[i];
            if (i % 3 != 0) out.model[i] = state.model[i] ^ 3;
        }
    }

    std::mt19937 random_;
    std::size_t size_;
    Context context_;
    Kernel kernel_;
    std::array<Words, 3> models_;
    std::vector<DeviceArray<unsigned>> arrays_;
    std::vector<Stream> streams_;
    std::deque<std::pair<Words, Words>> downloads_;  // what came, and what should have
    std::vector<PendingCall> pending_;
};

}  // namespace

TEST_CASE("random use agrees with a host model") {
    const Program program = build(mix_kernel);
    // The large size passes each threshold at which transfers take another route.
    const std::size_t large_size = on_simulator() ? 200 : 100'000;
    for (unsigned seed = 1; seed <= (on_simulator() ? 3U : 20U); ++seed) {
        RandomCalls trial(program, seed, large_size);
        for (int step = 0; step < 200; ++step) {
            CAPTURE(seed, step);
            trial.step();
        }
        for (const Role role : {In, State, Out}) trial.compare(role);
    }
}

TEST_CASE("random work on views and streams agrees with a host model that does it in order") {
    const Program program = build(mix_kernel);
    for (unsigned seed = 1; seed <= (on_simulator() ? 2U : 12U); ++seed) {
        CAPTURE(seed);
        RandomStreamWork trial(program, seed, on_simulator() || seed % 2 == 0 ? 300 : 300'000);
        for (int step = 0; step < 200; ++step) trial.step();
        trial.compare();
    }
}
