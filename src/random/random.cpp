#include <clprog/random.hpp>

#include <limits>

#include <clprog/error.hpp>
#include "core/concat.hpp"
#include "random/mwc_multipliers.hpp"

namespace clprog {
namespace {

std::uint32_t low_word(std::uint64_t value) { return static_cast<std::uint32_t>(value); }
std::uint32_t high_word(std::uint64_t value) { return static_cast<std::uint32_t>(value >> 32); }

// Excludes the generator's two fixed points.
bool is_valid_state(std::uint64_t state, std::uint32_t multiplier) {
    return state != 0 && std::uint64_t{high_word(state)} + 1 < multiplier && low_word(state) != 0xFFFFFFFF;
}

template <class Real>
Real to_interval(std::uint64_t state, Interval interval) {
    constexpr Real unit = std::numeric_limits<Real>::epsilon();
    constexpr std::uint64_t mask = (std::uint64_t{1} << (std::numeric_limits<Real>::digits - 1)) - 1;
    const bool without_zero = interval == Interval::Open || interval == Interval::OpenClosed;
    const bool with_one = interval == Interval::OpenClosed || interval == Interval::Closed;
    const Real fraction = static_cast<Real>((state & mask) | (without_zero ? 1 : 0)) * unit;
    return with_one ? fraction + fraction * unit : fraction;
}

}  // namespace

MwcSeeds mwc_seeds(std::size_t count, std::uint64_t master_seed) {
    if (count > max_mwc_streams) {
        throw ArgumentError(detail::concat("mwc_seeds: ", count, " streams were asked for and the limit is ",
                                           max_mwc_streams, "; philox4x32 has none"));
    }
    MwcSeeds seeds{.states = {}, .multipliers = detail::mwc_multipliers(count + 1)};
    MwcGenerator seeder(master_seed, seeds.multipliers.front());
    seeds.multipliers.erase(seeds.multipliers.begin());

    seeds.states.reserve(count);
    for (const std::uint32_t multiplier : seeds.multipliers) {
        std::uint64_t state = 0;
        while (!is_valid_state(state, multiplier)) {
            // In double precision, as PyXOpto does it: exact integers would differ once in millions of streams.
            const auto carry = static_cast<std::uint64_t>(seeder.next_word() * 0x1p-32 * multiplier);
            state = carry << 32 | seeder.next_word();
        }
        seeds.states.push_back(state);
    }
    return seeds;
}

MwcGenerator::MwcGenerator(std::uint64_t state, std::uint32_t multiplier) : state_(state), multiplier_(multiplier) {
    if (!is_valid_state(state, multiplier)) {
        throw ArgumentError(detail::concat(
            state,
            " is not a valid multiply-with-carry seed: it must not be 0, its low 32 bits must not all be "
            "set, and its high 32 bits must be less than the multiplier ",
            multiplier, " minus 1"));
    }
}

std::uint32_t MwcGenerator::next_word() {
    state_ = std::uint64_t{low_word(state_)} * multiplier_ + high_word(state_);
    return low_word(state_);
}

float MwcGenerator::next_float(Interval interval) { return to_interval<float>(next_word(), interval); }

double MwcGenerator::next_double(Interval interval) {
    next_word();
    return to_interval<double>(state_, interval);
}

std::array<std::uint32_t, 4> philox4x32(std::array<std::uint32_t, 4> counter, std::array<std::uint32_t, 2> key) {
    for (int round = 0; round < 10; ++round) {
        const std::uint64_t first = std::uint64_t{counter[0]} * 0xD2511F53;
        const std::uint64_t second = std::uint64_t{counter[2]} * 0xCD9E8D57;
        counter = {high_word(second) ^ counter[1] ^ key[0], low_word(second), high_word(first) ^ counter[3] ^ key[1],
                   low_word(first)};
        key[0] += 0x9E3779B9;
        key[1] += 0xBB67AE85;
    }
    return counter;
}

}  // namespace clprog
