#include "cuda/runtime/module.hpp"

#include <algorithm>
#include <cstring>

#include "clprog/error.hpp"
#include "core/concat.hpp"
#include "cuda/translate/translate.hpp"

namespace clprog::cuda {

using detail::concat;

namespace {

using Extent = std::array<std::size_t, 3>;

constexpr std::size_t warp_size = 32;
constexpr std::size_t usual_group_size = 256;
constexpr Extent largest_group = {1024, 1024, 64};
constexpr Extent most_groups = {0x7FFFFFFF, 0xFFFF, 0xFFFF};
constexpr std::size_t widest_alignment = 128;  // that of double16

// The largest divisor up to `limit`, in whole warps if possible.
std::size_t group_extent(std::size_t items, std::size_t limit) {
    for (const std::size_t step : {warp_size, std::size_t{1}}) {
        for (std::size_t extent = std::min(items, limit) / step * step; extent > 0; extent -= step) {
            if (items % extent == 0) return extent;
        }
    }
    return 1;
}

Extent choose_group(const Extent& items, std::size_t room) {
    Extent group = {};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        group[axis] = group_extent(items[axis], std::min(room, largest_group[axis]));
        room /= group[axis];
    }
    return group;
}

std::size_t function_attribute(CUfunction function, CUfunction_attribute attribute) {
    int value = 0;
    check(driver().function_attribute(&value, attribute, function), "describe a kernel");
    return static_cast<std::size_t>(value);
}

class Kernel final : public backend::Kernel {
public:
    Kernel(CUfunction function, const KernelInfo& info)
        : function_(function),
          info_(info),
          values_(info.parameters.size()),
          addresses_(info.parameters.size()),
          local_bytes_(info.parameters.size()) {}

    [[nodiscard]] void* native() const override { return function_; }

    void set_value(std::size_t index, const void* value, std::size_t bytes) override {
        values_[index].resize(bytes);
        addresses_[index] = std::memcpy(values_[index].data(), value, bytes);
    }

    void set_buffer(std::size_t index, const backend::Buffer* buffer) override {
        const void* const address = buffer != nullptr ? buffer->native() : nullptr;
        set_value(index, static_cast<const void*>(&address), sizeof address);
    }

    // Local arguments lie one after another in dynamic shared memory, and the kernel gets their offsets.
    void set_local_memory(std::size_t index, std::size_t bytes) override {
        local_bytes_[index] = bytes;
        shared_bytes_ = 0;
        for (std::size_t i = 0; i < local_bytes_.size(); ++i) {
            if (info_.parameters[i].address_space != AddressSpace::Local) continue;
            set_value(i, &shared_bytes_, sizeof shared_bytes_);
            shared_bytes_ += static_cast<unsigned>((local_bytes_[i] + widest_alignment - 1) & ~(widest_alignment - 1));
        }
    }

    void enqueue(const backend::Launch& launch, CUstream stream) {
        const Extent group = launch.local[0] != 0
                                 ? launch.local
                                 : choose_group(launch.global, std::min(usual_group_size, info_.max_work_group_size));
        std::array<unsigned, 3> blocks = {};
        std::array<unsigned, 3> threads = {};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            threads[axis] = static_cast<unsigned>(std::max<std::size_t>(group[axis], 1));
            const std::size_t count = launch.global[axis] / threads[axis];
            if (count > most_groups[axis]) {
                throw DeviceError(concat("kernel ", info_.name, ": the grid has ", count, " work-groups in dimension ",
                                         axis, ", and CUDA allows ", most_groups[axis]));
            }
            blocks[axis] = static_cast<unsigned>(count);
        }
        check(driver().launch(function_, blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2],
                              shared_bytes_, stream, addresses_.data(), nullptr),
              "launch a kernel");
    }

private:
    CUfunction function_;
    const KernelInfo& info_;
    std::vector<std::vector<std::byte>> values_;
    std::vector<void*> addresses_;
    std::vector<std::size_t> local_bytes_;
    unsigned shared_bytes_ = 0;
};

class Module final : public backend::Module {
public:
    Module(Stream& stream, CompiledProgram program)
        : stream_(stream), log_(std::move(program.log)), kernels_(std::move(program.kernels)) {
        const Stream::Scope scope(stream_);
        check(driver().load_module(&module_, program.image.data()), "load the program");
    }

    ~Module() override {
        const Stream::Scope scope(stream_);
        stream_.drain();
        driver().unload_module(module_);
    }

    // Apart from the constructor, so that a failure here unloads the module.
    void find_functions() {
        const Stream::Scope scope(stream_);
        const auto shared_limit =
            device_attribute(stream_.device(), CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
        for (KernelInfo& kernel : kernels_) {
            CUfunction& function = functions_.emplace_back();
            check(driver().function(&function, module_, entry_point(kernel.name).c_str()), "find a kernel");
            kernel.max_work_group_size = function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
            kernel.preferred_work_group_multiple = warp_size;
            kernel.local_memory = function_attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
            // Leaves room for the padding between local arguments, above the limit that the core enforces.
            check(driver().set_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                  static_cast<int>(shared_limit - kernel.local_memory)),
                  "reserve local memory");
        }
    }

    [[nodiscard]] void* native() const override { return module_; }
    [[nodiscard]] std::string log() const override { return log_; }
    [[nodiscard]] std::vector<KernelInfo> kernels() const override { return kernels_; }

    [[nodiscard]] std::unique_ptr<backend::Kernel> create_kernel(const std::string& name) const override {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(kernels_, name, &KernelInfo::name) - kernels_.begin());
        return std::make_unique<Kernel>(functions_.at(index), kernels_.at(index));
    }

private:
    Stream& stream_;
    std::string log_;
    std::vector<KernelInfo> kernels_;
    std::vector<CUfunction> functions_;
    CUmodule module_ = nullptr;
};

}  // namespace

std::unique_ptr<backend::Module> load_module(Stream& stream, CompiledProgram program) {
    auto module = std::make_unique<Module>(stream, std::move(program));
    module->find_functions();
    return module;
}

void enqueue(backend::Kernel& kernel, const backend::Launch& launch, const Stream& stream) {
    static_cast<Kernel&>(kernel).enqueue(launch, stream.handle());
}

}  // namespace clprog::cuda
