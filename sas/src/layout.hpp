#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

// The host's view of the files that it shares with the kernels.
namespace clprog::sas::detail {

// What OpenCL C and the kernels' own headers would provide.
using uint = std::uint32_t;
using scalar = double;
using std::cbrt, std::floor;
inline uint clz(uint value) { return static_cast<uint>(std::countl_zero(value)); }

#define SAS_INLINE inline
#include "../kernels/engine/layout.h"
#include "../kernels/engine/rules.h"
#undef SAS_INLINE

[[nodiscard]] constexpr std::size_t padded(std::size_t count) {
    return (count + SAS_BLOCK - 1) / SAS_BLOCK * SAS_BLOCK;
}

/// For counts and offsets that the limits keep within 32 bits.
[[nodiscard]] constexpr uint word(std::size_t value) { return static_cast<uint>(value); }

/// Appends structs of layout.h, whose members are all 32-bit words.
template <class Struct>
void append_words(std::vector<uint>& words, const Struct* structs, std::size_t count = 1) {
    const std::size_t start = words.size();
    words.resize(start + count * SAS_WORDS(Struct));
    if (count > 0) std::memcpy(&words[start], structs, count * sizeof(Struct));
}

}  // namespace clprog::sas::detail
