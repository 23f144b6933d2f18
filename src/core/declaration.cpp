// Descriptors, signatures, and whether they agree.
#include "core/declaration.hpp"

#include <clprog/error.hpp>
#include <cstring>

#include "core/conversion.hpp"
#include "core/internals.hpp"
#include "core/text.hpp"

namespace clprog {
namespace detail {
namespace {

using Kind = Descriptor::Kind;

Kind kind_of(const ParameterInfo& parameter) {
    if (parameter.address_space == AddressSpace::Private) return Kind::Scalar;
    return parameter.address_space == AddressSpace::Local ? Kind::LocalMemory : Kind::Array;
}

std::string class_name(Kind kind) {
    if (kind == Kind::Scalar) return "ArgScalar";
    return kind == Kind::Array ? "ArgArray" : "ArgLocalMemory";
}

std::string mismatch(const ParameterInfo& parameter, DataType type, const Descriptor& descriptor) {
    if (descriptor.kind() != kind_of(parameter)) return "it needs an " + class_name(kind_of(parameter));
    if (descriptor.type().size == 0 || !same_layout(descriptor.type(), type)) return "the types differ";
    if (descriptor.kind() == Kind::Array && parameter.is_const && descriptor.access() != Access::Read) {
        return "the kernel cannot write to it, so it needs Access::Read";
    }
    return {};
}

std::vector<std::byte> converted_elements(const HostArray& array, DataType type) {
    std::vector<std::byte> given(array.bytes());
    if (array.gather != nullptr) array.gather(array.object, given.data());
    if (array.data != nullptr) std::memcpy(given.data(), array.data, given.size());
    if (array.type == type) return given;

    std::vector<std::byte> result(array.count * type.size);
    for (std::size_t i = 0; i < array.count; ++i) {
        convert(array.type, &given[i * array.type.size], type, &result[i * type.size]);
    }
    return result;
}

}  // namespace

std::string about_parameter(const KernelInfo& kernel, std::size_t index) {
    return "kernel " + in_quotes(kernel.name) + ", parameter " + in_quotes(kernel.parameters[index].name) + ": ";
}

void check_declaration(const KernelInfo& kernel, std::span<const DataType> types,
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
        std::string message = about_parameter(kernel, i) + "declared as " + class_name(descriptors[i].kind()) + "<" +
                              descriptors[i].type().name() + ">, but the kernel has " + to_string(parameter);
        if (parameter.type_name != types[i].name())
            message += " (" + parameter.type_name + " is " + types[i].name() + ")";
        throw DeclarationError(message.append(": ").append(reason));
    }
}

std::vector<Descriptor> derive_descriptors(const KernelInfo& kernel, std::span<const DataType> types) {
    std::vector<Descriptor> descriptors;
    descriptors.reserve(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
        descriptors.emplace_back(kind_of(kernel.parameters[i]), types[i], kernel.parameters[i].access);
    }
    return descriptors;
}

}  // namespace detail

std::optional<std::span<const std::byte>> Descriptor::initializer_bytes() const {
    if (!initializer_) return std::nullopt;
    return *initializer_;
}

void Descriptor::initialize(const Argument& values) {
    using namespace detail;
    std::vector<std::byte> bytes;
    if (const auto* array = Internals::as<HostArray>(values)) {
        bytes = converted_elements(*array, type_);
    } else if (const auto* value = Internals::as<Value>(values)) {
        const Value stored = kind_ == Kind::LocalMemory ? Value::of(as_count(*value)) : converted(*value, type_);
        const auto view = std::as_bytes(std::span(stored.bytes));
        bytes.assign(view.begin(), view.end());
    } else {
        throw ArgumentError("an initializer must be a value or a host array");
    }
    initializer_ = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
}

std::string to_string(const ParameterInfo& parameter) {
    std::string text;
    if (parameter.address_space == AddressSpace::Global) text = "__global ";
    if (parameter.address_space == AddressSpace::Local) text = "__local ";
    if (parameter.address_space == AddressSpace::Constant) {
        text = "__constant ";
    } else if (parameter.is_const) {
        text += "const ";
    }
    if (parameter.is_volatile) text += "volatile ";
    text += parameter.type_name + (parameter.is_pointer ? "* " : " ");
    return text + (parameter.is_restrict ? "restrict " : "") + parameter.name;
}

std::string to_string(const KernelInfo& kernel) {
    std::vector<std::string> parameters;
    parameters.reserve(kernel.parameters.size());
    for (const ParameterInfo& parameter : kernel.parameters) parameters.push_back(to_string(parameter));
    return kernel.name + "(" + detail::joined(parameters) + ")";
}

}  // namespace clprog
