#pragma once

#include <algorithm>
#include <clprog/argument.hpp>
#include <clprog/device_array.hpp>
#include <clprog/pinned_array.hpp>
#include <list>
#include <span>
#include <variant>

#include "resolution/round.hpp"

namespace clprog::sas::detail {

/// An array of SAS_STORAGE on the device. The host sees it as doubles, whichever precision it holds.
class RealArray {
public:
    RealArray(const Context& context, bool is_double);

    void upload(std::span<const double> values);

    /// Uploads `size` values, from lists that each have their place.
    using Chunk = std::pair<std::span<const double>, std::size_t>;
    void upload_parts(std::size_t size, std::span<const Chunk> parts);

    /// Makes it at least this long, keeping what it holds.
    void reserve(std::size_t size);

    /// Waits for the device, and reads the leading values back, for the three functions that follow.
    void fetch(std::size_t count);
    [[nodiscard]] double at(std::size_t index) const;
    void copy(std::size_t start, std::span<double> values) const;
    [[nodiscard]] std::vector<double> list(std::size_t start, std::size_t count) const;

    [[nodiscard]] Argument argument();

private:
    template <class T>
    struct Typed {
        DeviceArray<T> device;
        PinnedArray<T> host{};  // what was fetched, or is about to be uploaded

        std::span<T> host_span(std::size_t count) {
            if (host.size() < count) host = PinnedArray<T>(device.context(), count + count / 2);
            return {host.data(), count};
        }
    };
    std::variant<Typed<double>, Typed<float>> typed_;
};

/// Copies on the device of the host's SharedArray arrays. Once an original is destroyed, its copy's memory is reused.
template <class T, class Array>
class DeviceCopies {
public:
    template <class MakeArray>
    Array& of(const SharedArray<T>& original, MakeArray make_array) {
        for (DeviceCopy& copy : copies_) {
            if (copy.original.lock() == original) return copy.array;
        }
        auto spare = std::ranges::find_if(copies_, [](const DeviceCopy& copy) { return copy.original.expired(); });
        if (spare == copies_.end()) spare = copies_.insert(spare, DeviceCopy{{}, make_array()});
        spare->array.upload(*original);
        spare->original = original;
        return spare->array;
    }

private:
    struct DeviceCopy {
        std::weak_ptr<const std::vector<T>> original;
        Array array;
    };
    std::list<DeviceCopy> copies_;
};

/// The arrays that the steps pass to each other.
struct Buffers {
    Buffers(const Context& on, bool doubles);

    [[nodiscard]] RealArray& copy_of(const SharedArray<double>& values);
    [[nodiscard]] DeviceArray<uint>& copy_of(const SharedArray<uint>& values);

    Context context;
    bool is_double;
    DeviceArray<uint> round, indices;
    RealArray numbers, polar_rules;
    RealArray sums;                   // each component's means and values
    RealArray curves, panel_errors;   // on panels; kept through a pass
    RealArray samples, pixel_values;  // the points of smeared pixels, and the curves there
    RealArray rescattered;            // each set's SasSummary, and then its transforms; kept through a pass
    RealArray results;                // each set's report, and then each set's values
    RealArray exported;               // one component's means

private:
    DeviceCopies<double, RealArray> reals_;
    DeviceCopies<uint, DeviceArray<uint>> words_;
};

}  // namespace clprog::sas::detail
