#include "files/zip_writer.hpp"

#include <cstdio>
#include <exception>
#include <memory>
#include <tuple>

#include <fmt/format.h>
#include <zip.h>

#include <rollcast/error.hpp>

namespace rollcast::io {
namespace {

/// What libzip's callbacks share. An exception must not pass through C, so it waits here.
struct Job {
  OutputFile* file;
  std::exception_ptr failure;
};

/// Gives libzip a member's bytes.
struct SpilledMember {
  Job* job;
  ZipMember* member;
  std::size_t head_read = 0;

  zip_int64_t answer(zip_source_cmd_t command, void* data, zip_uint64_t size) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_STAT: {
        auto& stat = *static_cast<zip_stat_t*>(data);
        // Knowing the size, libzip uses zip64 only where it is needed.
        stat.size = stat.comp_size = member->head.size() + member->body_bytes;
        stat.comp_method = ZIP_CM_STORE;
        stat.valid |= ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_COMP_METHOD;
        return sizeof stat;
      }
      case ZIP_SOURCE_READ:
        return static_cast<zip_int64_t>(read(static_cast<char*>(data), size));
      case ZIP_SOURCE_CLOSE:
        member->body.reset();
        return 0;
      default:
        return 0;
    }
  }

  std::size_t read(char* data, std::size_t size) {
    if (head_read < member->head.size()) {
      const std::size_t copied = member->head.copy(data, size, head_read);
      head_read += copied;
      return copied;
    }
    const std::size_t copied = std::fread(data, 1, size, member->body.get());
    if (std::ferror(member->body.get()) != 0) job->file->fail();
    return copied;
  }
};

/// Takes the archive's bytes from libzip, to which it looks like an empty file.
struct ArchiveSink {
  Job* job;
  std::string pending;  ///< libzip writes 8 KB at a time.

  zip_int64_t answer(zip_source_cmd_t command, void* data, zip_uint64_t size) {
    constexpr std::size_t kPendingBytes = 1U << 18;
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_STAT:
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_WRITE:
        pending.append(static_cast<const char*>(data), size);
        if (pending.size() >= kPendingBytes) flush();
        return static_cast<zip_int64_t>(size);
      case ZIP_SOURCE_SEEK_WRITE: {
        const auto& to = *static_cast<const zip_source_args_seek_t*>(data);
        flush().seek(to.offset, to.whence);
        return 0;
      }
      case ZIP_SOURCE_TELL_WRITE:
        return flush().seek(0, SEEK_CUR);
      case ZIP_SOURCE_COMMIT_WRITE:
        flush();
        return 0;
      default:
        return 0;
    }
  }

  OutputFile& flush() {
    job->file->write(pending);
    pending.clear();
    return *job->file;
  }
};

template <class Source>
zip_int64_t callback(void* state, void* data, zip_uint64_t size, zip_source_cmd_t command) {
  auto& source = *static_cast<Source*>(state);
  if (command == ZIP_SOURCE_ERROR) {
    const zip_error_t error{.zip_err = ZIP_ER_WRITE};
    return zip_error_to_data(&error, data, size);
  }
  try {
    return source.answer(command, data, size);
  } catch (...) {
    if (!source.job->failure) source.job->failure = std::current_exception();
    return -1;
  }
}

bool add_member(zip_t* archive, SpilledMember& member) {
  constexpr zip_uint16_t kFirstOfJanuary1980 = (1 << 5) | 1;
  zip_source_t* source = zip_source_function(archive, callback<SpilledMember>, &member);
  const zip_int64_t index =
      zip_file_add(archive, member.member->name.c_str(), source, ZIP_FL_ENC_UTF_8);
  if (index < 0) zip_source_free(source);
  return index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, index, 0, kFirstOfJanuary1980, 0) == 0;
}

}  // namespace

void write_zip(OutputFile& file, std::vector<ZipMember> members) {
  Job job{&file};
  ArchiveSink sink{&job};
  std::vector<SpilledMember> sources;
  sources.reserve(members.size());

  zip_source_t* target = zip_source_function_create(callback<ArchiveSink>, &sink, nullptr);
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      zip_open_from_source(target, ZIP_TRUNCATE, nullptr), zip_discard);
  if (!archive) {
    zip_source_free(target);
    throw Error("libzip could not start an archive");
  }
  const auto check = [&](bool done) {
    if (job.failure) std::rethrow_exception(job.failure);
    if (!done)
      throw Error(fmt::format("writing an archive failed: {}", zip_strerror(archive.get())));
  };
  for (ZipMember& member : members) {
    sources.push_back({&job, &member});
    check(add_member(archive.get(), sources.back()));
  }
  const bool closed = zip_close(archive.get()) == 0;
  if (closed) std::ignore = archive.release();  // Closing has freed it.
  check(closed);
}

}  // namespace rollcast::io
