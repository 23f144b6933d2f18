#include "device/arrays.hpp"

#include "workers.hpp"

namespace clprog::sas::detail {

RealArray::RealArray(const Context& context, bool is_double)
    : typed_(is_double ? decltype(typed_)(Typed<double>{DeviceArray<double>(context)})
                       : Typed<float>{DeviceArray<float>(context)}) {}

void RealArray::upload(std::span<const double> values) {
    if (auto* doubles = std::get_if<Typed<double>>(&typed_)) return doubles->device.upload(values);
    std::get<Typed<float>>(typed_).device.upload(std::vector<float>(values.begin(), values.end()));
}

void RealArray::reserve(std::size_t size) {
    std::visit(
        [size](auto& typed) {
            if (typed.device.size() < size) typed.device.resize(size + size / 4);
        },
        typed_);
}

void RealArray::upload_parts(std::size_t size, std::span<const Chunk> parts) {
    if (parts.size() == 1) return upload(parts[0].first);
    std::visit(
        [&](auto& typed) {
            const auto all = typed.host_span(size);
            parallel_for(parts.size(),
                         [&](std::size_t k) { std::ranges::copy(parts[k].first, &all[parts[k].second]); });
            typed.device.upload(all);
        },
        typed_);
}

void RealArray::fetch(std::size_t count) {
    std::visit([count](auto& typed) { typed.device.download(typed.host_span(count)); }, typed_);
}

double RealArray::at(std::size_t index) const {
    return std::visit([index](const auto& typed) -> double { return typed.host[index]; }, typed_);
}

void RealArray::copy(std::size_t start, std::span<double> values) const {
    std::visit([&](const auto& typed) { std::copy_n(typed.host.data() + start, values.size(), values.begin()); },
               typed_);
}

std::vector<double> RealArray::list(std::size_t start, std::size_t count) const {
    return std::visit(
        [=](const auto& typed) {
            return std::vector<double>(typed.host.data() + start, typed.host.data() + start + count);
        },
        typed_);
}

Argument RealArray::argument() {
    return std::visit([](auto& typed) { return Argument(typed.device); }, typed_);
}

Buffers::Buffers(const Context& on, bool doubles)
    : context(on),
      is_double(doubles),
      round(on),
      indices(on),
      numbers(on, doubles),
      polar_rules(on, doubles),
      sums(on, doubles),
      curves(on, doubles),
      panel_errors(on, doubles),
      samples(on, doubles),
      pixel_values(on, doubles),
      rescattered(on, doubles),
      results(on, doubles),
      exported(on, doubles) {}

RealArray& Buffers::copy_of(const SharedArray<double>& values) {
    return reals_.of(values, [&] { return RealArray(context, is_double); });
}

DeviceArray<uint>& Buffers::copy_of(const SharedArray<uint>& values) {
    return words_.of(values, [&] { return DeviceArray<uint>(context); });
}

}  // namespace clprog::sas::detail
