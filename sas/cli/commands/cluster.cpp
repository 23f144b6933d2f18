#include "commands/cluster.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string_view>

#ifdef CLSAS_WITH_MPI
#include <mpi.h>

#include <chrono>
#include <thread>
#endif

namespace clsas {
namespace {

// Whether a launcher's variables, Open MPI's or those of the MPICH family, say that this is one of several processes.
bool is_one_of_several() {
    const auto differs = [](const char* variable, std::string_view alone) {
        const char* value = std::getenv(variable);
        return value != nullptr && value != alone;
    };
    return differs("OMPI_COMM_WORLD_SIZE", "1") || differs("PMI_SIZE", "1") || differs("MV2_COMM_WORLD_SIZE", "1") ||
           differs("PMIX_RANK", "0");
}

}  // namespace

#ifdef CLSAS_WITH_MPI

namespace {

std::size_t rank_in(MPI_Comm group) {
    int rank = 0;
    MPI_Comm_rank(group, &rank);
    return static_cast<std::size_t>(rank);
}

// MPI's own waits spin, which would take a core from the ranks that are still computing on it.
void rest() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

}  // namespace

Cluster::Cluster() : initialised_(is_one_of_several() || std::getenv("PMIX_RANK") != nullptr) {
    if (!initialised_) return;
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    int size = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    // Under a launcher that it does not know, MPI takes each process for the only one.
    if (size == 1 && is_one_of_several()) {
        MPI_Finalize();
        throw std::runtime_error(
            "the launcher belongs to another MPI than the one clsas was built with, so every rank would do all the "
            "work; use that MPI's mpirun, or rebuild clsas with this one");
    }
    size_ = static_cast<std::size_t>(size);
    rank_ = rank_in(MPI_COMM_WORLD);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    rank_on_node_ = rank_in(node);
    MPI_Comm_free(&node);
}

Cluster::~Cluster() {
    // A rank that fails must not wait for those that wait for it. When it exits unfinalised, mpirun ends them.
    if (initialised_ && std::uncaught_exceptions() == 0) MPI_Finalize();
}

void Cluster::send_to_first(const std::string& message) const {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(message.data(), static_cast<int>(message.size()), MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) rest();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

std::string Cluster::receive_from(std::size_t sender) const {
    const int source = static_cast<int>(sender);
    MPI_Status status;
    for (int ready = 0; MPI_Iprobe(source, 0, MPI_COMM_WORLD, &ready, &status) == MPI_SUCCESS && ready == 0;) rest();
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    std::string message(static_cast<std::size_t>(length), '\0');
    MPI_Recv(message.data(), length, MPI_CHAR, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
}

#else

Cluster::Cluster() : initialised_(is_one_of_several()) {
    if (initialised_) {
        throw std::runtime_error(
            "this clsas was built without MPI, so every rank would fit every file; install "
            "libopenmpi-dev and rebuild");
    }
}

Cluster::~Cluster() = default;

void Cluster::send_to_first(const std::string& /*message*/) const { throw std::logic_error("there is no other rank"); }

std::string Cluster::receive_from(std::size_t /*sender*/) const { throw std::logic_error("there is no other rank"); }

#endif

}  // namespace clsas
