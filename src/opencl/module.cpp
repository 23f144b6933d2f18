#include <clprog/error.hpp>
#include <map>
#include <span>

#include "core/concat.hpp"
#include "core/parameter_names.hpp"
#include "core/text.hpp"
#include "opencl/api.hpp"
#include "opencl/build_log.hpp"
#include "opencl/opaque_typedefs.hpp"
#include "opencl/pocl_cache.hpp"

namespace clprog::opencl {
namespace {

class Kernel final : public backend::Kernel {
public:
    explicit Kernel(cl::Kernel kernel) : kernel_(std::move(kernel)) {}

    [[nodiscard]] void* native() const override { return kernel_(); }

    void set_value(std::size_t index, const void* value, std::size_t bytes) override {
        checked([&] { kernel_.setArg(static_cast<cl_uint>(index), bytes, value); });
    }

    void set_object(std::size_t index, const backend::Object* object) override {
        void* handle = object != nullptr ? object->native() : nullptr;
        set_value(index, static_cast<const void*>(&handle), sizeof handle);
    }

    void set_local_memory(std::size_t index, std::size_t bytes) override { set_value(index, nullptr, bytes); }

private:
    cl::Kernel kernel_;
};

AddressSpace address_space(cl_kernel_arg_address_qualifier qualifier) {
    if (qualifier == CL_KERNEL_ARG_ADDRESS_GLOBAL) return AddressSpace::Global;
    if (qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT) return AddressSpace::Constant;
    return qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL ? AddressSpace::Local : AddressSpace::Private;
}

// Drivers leave the address space in some names, such as "__global float[4]*".
std::string element_type_name(std::string_view name) {
    name = detail::trimmed(name);
    if (name.ends_with('*')) name.remove_suffix(1);
    for (const std::string_view prefix :
         {"const ", "volatile ", "__global ", "__constant ", "__local ", "__private "}) {
        if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    return std::string(detail::trimmed(name));
}

ParameterInfo describe_parameter(const cl::Kernel& kernel, cl_uint index) {
    const auto qualifiers = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index);
    const auto image_access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
    const std::string type_name = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
    ParameterInfo parameter{.name = std::string(detail::trimmed(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index))),
                            .type_name = element_type_name(type_name),
                            .address_space = address_space(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index))};
    if (parameter.type_name == "sampler_t") {
        parameter.address_space = AddressSpace::Private;
    } else if (image_access != CL_KERNEL_ARG_ACCESS_NONE && type_name.find('*') == std::string::npos) {
        parameter.address_space = AddressSpace::Global;
        if (image_access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY) parameter.access = Access::Write;
        if (image_access == CL_KERNEL_ARG_ACCESS_READ_WRITE) parameter.access = Access::ReadWrite;
    } else if (parameter.address_space != AddressSpace::Private) {
        parameter.is_pointer = true;
        parameter.is_const =
            (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0 || parameter.address_space == AddressSpace::Constant;
        parameter.is_restrict = (qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT) != 0;
        parameter.is_volatile = (qualifiers & CL_KERNEL_ARG_TYPE_VOLATILE) != 0;
        parameter.access = parameter.is_const ? Access::Read : Access::ReadWrite;
    }
    return parameter;
}

KernelInfo describe_kernel(const cl::Kernel& kernel, const cl::Device& device, const std::string& name) {
    KernelInfo info{
        .name = name,
        .parameters = {},
        .max_work_group_size = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
        .preferred_work_group_multiple = kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device),
        .required_work_group_size = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device),
        .local_memory = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device)};
    const cl_uint count = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
    for (cl_uint index = 0; index < count; ++index) info.parameters.push_back(describe_parameter(kernel, index));
    return info;
}

// PoCL's macros add a prefix to every identifier that is also the name of a built-in function. The prefix is the user's
// own only if the source has it too.
std::string as_written(const std::string& name, std::string_view source) {
    const bool is_renamed = name.starts_with(detail::pocl_prefix) && source.find(name) == std::string_view::npos;
    return is_renamed ? name.substr(detail::pocl_prefix.size()) : name;
}

class Module final : public backend::Module {
public:
    Module(const cl::Context& context, cl::Device device, const std::string& source, const std::string& options)
        : device_(std::move(device)), program_(context, source) {
        // Without this option drivers withhold the signatures.
        const std::string all_options = "-cl-kernel-arg-info " + options;
        cl_device_id target = device_();
        const cl_int status = clBuildProgram(program_(), 1, &target, all_options.c_str(), nullptr, nullptr);
        log_ = place_by_line_directives(detail::trimmed(program_.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)), source);
        if (status == CL_SUCCESS) {
            describe_kernels(source);
            const std::vector<KernelInfo> reported = kernels_;
            resolve_opaque_typedefs(kernels_, context, device_, source, options);
            if (on_pocl()) refuse_opaque_typedefs(reported);
            return;
        }
        if (status == CL_INVALID_BUILD_OPTIONS) {
            throw BuildError("the compiler refuses the options " + detail::in_quotes(options), log_);
        }
        if (status != CL_BUILD_PROGRAM_FAILURE && log_.empty()) throw cl::Error(status, "clBuildProgram");
        std::string summary = "the program does not build for " + device_.getInfo<CL_DEVICE_NAME>();
        if (log_.find("Parsing error near '}'") != std::string::npos) {
            summary +=
                " (NVIDIA's assembler rejects its own compiler's output; if a kernel has no parameters, give it one)";
        }
        throw BuildError(summary, log_);
    }

    [[nodiscard]] void* native() const override { return program_(); }
    [[nodiscard]] std::string log() const override { return log_; }

    [[nodiscard]] std::vector<KernelInfo> kernels() const override { return kernels_; }

    [[nodiscard]] std::unique_ptr<backend::Kernel> create_kernel(const std::string& name) const override {
        if (refusals_.contains(name)) throw DeclarationError(refusals_.at(name));
        return checked([&] { return std::make_unique<Kernel>(cl::Kernel(program_, driver_names_.at(name).c_str())); });
    }

    [[nodiscard]] std::string missing_kernels_advice() const override {
        return on_pocl() ? damaged_pocl_cache_advice() : "";
    }

private:
    [[nodiscard]] bool on_pocl() const {
        return checked([&] { return is_pocl(cl::Platform(device_.getInfo<CL_DEVICE_PLATFORM>())); });
    }

    // PoCL knows an image or a sampler only by its type's name. With a typedef, a launch crashes or reads garbage.
    void refuse_opaque_typedefs(std::span<const KernelInfo> reported) {
        for (std::size_t k = 0; k < kernels_.size(); ++k) {
            for (std::size_t i = 0; i < kernels_[k].parameters.size(); ++i) {
                const std::string& written = reported[k].parameters[i].type_name;
                const std::string& resolved = kernels_[k].parameters[i].type_name;
                if (written == resolved) continue;
                refusals_[kernels_[k].name] = detail::concat(
                    detail::about_parameter(kernels_[k], i),
                    "PoCL cannot pass a typedef of an image or a sampler; write ", resolved, " in place of ", written);
            }
        }
    }

    void describe_kernels(std::string_view source) {
        if (program_.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0) return;
        for (const std::string& name : detail::split(program_.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';')) {
            KernelInfo info = describe_kernel(cl::Kernel(program_, name.c_str()), device_, as_written(name, source));
            for (ParameterInfo& parameter : info.parameters) {
                parameter.name = as_written(parameter.name, source);
                parameter.type_name = as_written(parameter.type_name, source);
            }
            driver_names_[info.name] = name;
            kernels_.push_back(std::move(info));
        }
    }

    cl::Device device_;
    cl::Program program_;
    std::string log_;
    std::vector<KernelInfo> kernels_;
    std::map<std::string, std::string> driver_names_;
    std::map<std::string, std::string> refusals_;  // why a kernel cannot run on this driver
};

}  // namespace

std::unique_ptr<backend::Module> build_module(const cl::Context& context, const cl::Device& device,
                                              const std::string& source, const std::string& options) {
    return checked([&] { return std::make_unique<Module>(context, device, source, options); });
}

}  // namespace clprog::opencl
