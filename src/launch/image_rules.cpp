#include "launch/image_rules.hpp"

#include <clprog/error.hpp>

#include "core/parameter_names.hpp"

namespace clprog::detail {
namespace {

Access access_of(const ImageSlot& slot) { return slot.parameter().descriptor.access(); }

const ImageMemory& image_of(const ImageSlot& slot, std::span<const Argument> arguments) {
    return slot.image_for(arguments[slot.parameter().index]);
}

}  // namespace

void ImageRules::check(std::span<const Argument> arguments) const {
    if (images_.empty()) return;
    refuse_reading_an_output(arguments);
    refuse_interpolating_integers(arguments);
}

// OpenCL C 1.2, section 6.6.
void ImageRules::refuse_reading_an_output(std::span<const Argument> arguments) const {
    for (const ImageSlot* output : images_) {
        for (const ImageSlot* input : images_) {
            if (input == output || access_of(*output) == Access::Read || access_of(*input) == Access::Write) continue;
            if (&image_of(*input, arguments) != &image_of(*output, arguments)) continue;
            throw ArgumentError(about_parameter(kernel_, output->parameter().index) + "it is the same image as " +
                                in_quotes(input->parameter().info.name) +
                                ", but a kernel cannot read an image that it writes; write to a second image");
        }
    }
}

// Only the kernel knows which sampler goes with which image, so the mistake is certain only if no input can be
// filtered.
void ImageRules::refuse_interpolating_integers(std::span<const Argument> arguments) const {
    const ImageSlot* integer_input = nullptr;
    for (const ImageSlot* input : images_) {
        if (access_of(*input) != Access::Read) continue;
        const backend::ImageShape& shape = image_of(*input, arguments).shape();
        if (shape.normalized || shape.pixel.kind == DataType::Kind::Float) return;
        integer_input = input;
    }
    if (integer_input == nullptr) return;
    for (const SamplerSlot* sampler : samplers_) {
        const std::size_t index = sampler->parameter().index;
        if (sampler->sampler_for(arguments[index]).filter != Filter::Linear) continue;
        throw ArgumentError(about_parameter(kernel_, index) + "Filter::Linear cannot interpolate the integers of " +
                            in_quotes(integer_input->parameter().info.name) +
                            "; use Filter::Nearest, or an image that is normalized or of floats");
    }
}

}  // namespace clprog::detail
