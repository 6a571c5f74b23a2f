// Takes what is written to one of the process's streams, where drivers print.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <string>

#include "base/descriptor.h"

namespace ww::opencl {

class Capture {
public:
    explicit Capture(int stream) : stream_(stream), saved_(::dup(stream)) {
        ::fflush_unlocked(stdout);
        ::dup2(file_.get(), stream);
    }
    ~Capture() {
        ::fflush_unlocked(stdout);
        ::dup2(saved_.get(), stream_);
    }
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;

    std::string text() const {
        ::fflush_unlocked(stdout);
        ::lseek(file_.get(), 0, SEEK_SET);
        std::string all;
        while (file_.read_some(all)) {
        }
        return all;
    }

private:
    int stream_;
    Descriptor saved_;
    Descriptor file_{::memfd_create("warpwalk-driver", MFD_CLOEXEC)};
};

}  // namespace ww::opencl
