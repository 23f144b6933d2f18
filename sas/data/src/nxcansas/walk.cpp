#include "nxcansas/walk.hpp"

#include "limits.hpp"
#include "nxcansas/block.hpp"
#include "text/text.hpp"

namespace clprog::sas::data {
namespace {

class Walk {
public:
    /// `wanted` is the class of the groups to read.
    Walk(const Hdf5Node& root, std::string_view wanted) : wanted_(wanted) { visit(root, "", 0); }

    [[nodiscard]] std::vector<Measurement> frames() && { return std::move(frames_); }

private:
    void visit(const Hdf5Node& group, std::string title, std::size_t depth) {
        if (depth > max_nesting) fail("the groups are nested deeper than the limit of ", max_nesting);
        if (++groups_ > max_groups) fail("more groups than the limit of ", max_groups);

        const std::string kind = group.first_attribute({"canSAS_class", "SAS_class", "NX_class"});
        if (is_one_of(kind, {"SASentry", "NXentry", "NXsubentry"})) {
            if (const auto node = group.array("title")) title = printable(node->text());
        }
        // NXdata also marks transmission spectra and raw counts.
        if (kind == wanted_ && (kind == "SASdata" || (group.array("I") && (group.array("Q") || group.array("Qx"))))) {
            const Block block(group);
            points_ += block.size();
            if (points_ > max_points) fail("more points than the limit of ", max_points);
            block.append_frames(title, frames_);
            return;
        }
        for (const Hdf5Node& child : group.groups()) visit(child, title, depth + 1);
    }

    std::string_view wanted_;
    std::vector<Measurement> frames_;
    std::size_t groups_ = 0;
    std::size_t points_ = 0;
};

}  // namespace

std::vector<Measurement> read_groups(std::string_view bytes) {
    const Hdf5Node root = Hdf5Node::open(bytes);
    // Beside SASdata, plain NXdata groups are the steps of a reduction, and not its result.
    for (const std::string_view wanted : {"SASdata", "NXdata"}) {
        if (std::vector<Measurement> frames = Walk(root, wanted).frames(); !frames.empty()) return frames;
    }
    fail("this HDF5 file is not NXcanSAS: it has no SASdata group");
}

}  // namespace clprog::sas::data
