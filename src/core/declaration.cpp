#include "core/declaration.hpp"

#include <array>
#include <clprog/error.hpp>

#include "core/concat.hpp"
#include "core/parameter_names.hpp"
#include "core/text.hpp"

namespace clprog::detail {
namespace {

using Kind = Descriptor::Kind;

std::string class_name(Kind kind) {
    constexpr std::array names = {"ArgScalar", "ArgArray", "ArgLocalMemory", "ArgImage", "ArgSampler"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string mismatch(const ParameterInfo& parameter, const ParameterType& type, const Descriptor& descriptor) {
    const Kind kind = kind_of(parameter);
    if (descriptor.kind() != kind) return "it needs an " + class_name(kind);
    if (descriptor.type().size == 0) return ParameterType::types_differ;
    if (kind == Kind::Scalar) return type.value_mismatch(descriptor.type());
    if (kind == Kind::Image && descriptor.access() != parameter.access) return "the access differs";
    if (!parameter.is_pointer) return {};

    if (std::string reason = type.array_mismatch(descriptor.type()); !reason.empty()) return reason;
    if (kind == Kind::Array && parameter.is_const && descriptor.access() != Access::Read) {
        return "the kernel cannot write to it, so it needs Access::Read";
    }
    return {};
}

}  // namespace

Kind kind_of(const ParameterInfo& parameter) {
    if (parameter.is_pointer) return parameter.address_space == AddressSpace::Local ? Kind::LocalMemory : Kind::Array;
    if (parameter.type_name == "sampler_t") return Kind::Sampler;
    // No other parameter lies in global memory without being a pointer.
    return parameter.address_space == AddressSpace::Private ? Kind::Scalar : Kind::Image;
}

void check_declaration(const KernelInfo& kernel, std::span<const ParameterType> types,
                       std::span<const Descriptor> descriptors) {
    if (descriptors.size() != kernel.parameters.size()) {
        throw DeclarationError("kernel " + to_string(kernel) + " has " +
                               counted(kernel.parameters.size(), "parameter") + ", but was declared with " +
                               std::to_string(descriptors.size()));
    }
    for (std::size_t i = 0; i < descriptors.size(); ++i) {
        const ParameterInfo& parameter = kernel.parameters[i];
        const std::string reason = mismatch(parameter, types[i], descriptors[i]);
        if (reason.empty()) continue;
        std::string message = about_parameter(kernel, i) + "declared as " + class_name(descriptors[i].kind());
        if (descriptors[i].kind() != Kind::Sampler) message += concat("<", descriptors[i].type().name(), ">");
        message += ", but the kernel has " + to_string(parameter);
        if (const DataType type = types[i].type(); type != DataType() && parameter.type_name != type.name()) {
            message += " (" + parameter.type_name + " is " + type.name() + ")";
        }
        throw DeclarationError(message.append(": ").append(reason));
    }
}

std::vector<Descriptor> derive_descriptors(const KernelInfo& kernel, std::span<const ParameterType> types) {
    std::vector<Descriptor> descriptors;
    descriptors.reserve(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
        descriptors.emplace_back(kind_of(kernel.parameters[i]), types[i].type(), kernel.parameters[i].access);
    }
    return descriptors;
}

}  // namespace clprog::detail
