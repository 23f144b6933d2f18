#pragma once

#include <array>
#include <clprog/context.hpp>
#include <clprog/data_type.hpp>
#include <clprog/detail/fwd.hpp>
#include <clprog/detail/host_array.hpp>
#include <cstddef>
#include <memory>
#include <vector>

namespace clprog {

/// What a read between pixels gives. `Linear` needs an image of floating-point or normalized pixels.
enum class Filter { Nearest, Linear };

/// What a read outside the image gives. `Clamp` gives zero, and with `None` the result is undefined.
enum class Addressing { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

/// The argument for a `sampler_t`.
struct Sampler {
    Filter filter = Filter::Nearest;
    Addressing addressing = Addressing::ClampToEdge;
    /// Coordinates run from 0 to 1 across the image, not in pixels. `Repeat` and `MirroredRepeat` need it.
    bool normalized_coordinates = false;

    friend bool operator==(const Sampler&, const Sampler&) = default;
};

struct ImageOptions {
    /// Kernels see integers of 8 or 16 bits as fractions of their largest value, through `read_imagef`.
    bool normalized = false;
};

/// The part of an image that does not depend on its pixel type.
class CLPROG_API ImageBase {
public:
    ImageBase(ImageBase&&) noexcept = default;
    ImageBase& operator=(ImageBase&&) noexcept = default;

    [[nodiscard]] std::size_t width() const { return extent()[0]; }
    [[nodiscard]] std::size_t height() const { return extent()[1]; }
    /// 1 in two dimensions.
    [[nodiscard]] std::size_t depth() const { return extent()[2]; }
    /// In pixels.
    [[nodiscard]] std::size_t size() const { return width() * height() * depth(); }

protected:
    using Extent = std::array<std::size_t, 3>;

    ImageBase(const Context& context, DataType pixel, std::size_t dimensions, const Extent& extent,
              const ImageOptions& options);
    ~ImageBase() = default;

    void upload_from(const detail::HostArray& from);
    void download_to(const detail::HostArray& to) const;

private:
    friend class Argument;
    [[nodiscard]] Extent extent() const;

    std::shared_ptr<detail::ImageMemory> state_;
};

/// An image in device memory, all zero at first. A pixel is a float, a Half or an integer of up to 32 bits, or a Vector
/// of two or four of those. Making one throws DeviceError if the device has no images, or none of this size or pixel.
template <class Pixel, std::size_t Dimensions>
    requires(Dimensions == 2 || Dimensions == 3)
class Image : public ImageBase {
public:
    using value_type = Pixel;

    Image(const Context& context, std::size_t width, std::size_t height, const ImageOptions& options = {})
        requires(Dimensions == 2)
        : ImageBase(context, DataType::of<Pixel>(), Dimensions, {width, height, 1}, options) {}

    Image(const Context& context, std::size_t width, std::size_t height, std::size_t depth,
          const ImageOptions& options = {})
        requires(Dimensions == 3)
        : ImageBase(context, DataType::of<Pixel>(), Dimensions, {width, height, depth}, options) {}

    /// Takes all pixels from a host array, in which x runs fastest. Throws ArgumentError for another size.
    template <detail::Array A>
    void upload(A&& pixels) {
        detail::check_elements<A, Pixel>();
        upload_from(detail::view_array<false>(pixels));
    }

    /// Fills a host array of the same size, once the queued work has run.
    template <detail::Array A>
    void download(A&& pixels) const {
        download_to(detail::download_target<Pixel, A>(pixels));
    }

    [[nodiscard]] std::vector<Pixel> to_vector() const {
        std::vector<Pixel> pixels(size());
        download(pixels);
        return pixels;
    }
};

/// The arguments for `image2d_t` and `image3d_t`.
template <class Pixel>
using Image2D = Image<Pixel, 2>;
template <class Pixel>
using Image3D = Image<Pixel, 3>;

}  // namespace clprog
