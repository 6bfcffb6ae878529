/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/write_seal.h"

#include "read/seal.h"
#include "symbolise/twins.h"
#include "util/graph.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SEALED_SOURCE = 1 << 20, ALL_SEALED_SOURCE = 16 << 20 };

/* Each map gives an entry's number in the seal, less one. A record is written on first use. */
typedef struct {
    const Profile *profile;
    const SourceSearch *sources;
    const bool *own_files;
    const Id *recorded; /* per code */
    Groups stacks;      /* by code; made for the first twin */
    FILE *out;
    Map objects, files, functions, frames;
    size_t source_bytes;
} Writer;

static bool is_new(Map *numbers, Id id) {
    Id fresh = numbers->count;
    return map_intern(numbers, id, fresh) == fresh;
}

static void end_with_text(Writer *writer, const char *text, size_t length) {
    text_put_record(writer->out, text, length);
    fputc('\n', writer->out);
}

static Id object_number(Writer *writer, Id id) {
    const Object *object = &writer->profile->objects.at[id];
    if (is_new(&writer->objects, id)) {
        fprintf(writer->out, "#:s-object %c %c %c %s %" PRIu64 " %" PRId64 " ",
                SEAL_DEBUG_LETTERS[object->debug], SEAL_LANGUAGE_LETTERS[object->language],
                object->executable ? 'x' : '-', *object->build_id ? object->build_id : "-",
                object->size, object->modified);
        end_with_text(writer, object->path, strlen(object->path));
    }
    return map_find(&writer->objects, id) + 1;
}

static void write_source(Writer *writer, const File *file) {
    SourceFile source = source_file_read(file, writer->sources);
    if (source.text && !source.newer && source.size <= LARGEST_SEALED_SOURCE &&
        writer->source_bytes + source.size <= ALL_SEALED_SOURCE) {
        writer->source_bytes += source.size;
        for (const char *line = source.text; *line;) {
            size_t length = strcspn(line, "\n");
            fputs("#:s-text ", writer->out);
            end_with_text(writer, line, length);
            line += length + (line[length] == '\n');
        }
    }
    free(source.text);
}

static Id file_number(Writer *writer, Id line) {
    Id id = writer->profile->lines.at[line].file;
    const File *file = &writer->profile->files.at[id];
    if (is_new(&writer->files, id)) {
        fputs("#:s-file ", writer->out);
        end_with_text(writer, file->path, strlen(file->path));
        if (writer->sources && writer->own_files[id]) write_source(writer, file);
    }
    return map_find(&writer->files, id) + 1;
}

static const char *function_flags(const Function *function) {
    if (function->bare) return function->generated ? "bg" : "b";
    return function->generated ? "g" : "-";
}

static Id function_number(Writer *writer, Id id) {
    const Function *function = &writer->profile->functions.at[id];
    if (is_new(&writer->functions, id)) {
        Id object = object_number(writer, function->object),
           file = file_number(writer, function->line);
        fprintf(writer->out, "#:s-function %u %u %u %s ", object, file,
                writer->profile->lines.at[function->line].number, function_flags(function));
        end_with_text(writer, function->name, strlen(function->name));
        for (const char *alias = function->aliases; alias && *alias;
             alias = strchr(alias, '\n') + 1) {
            fprintf(writer->out, "#:s-alias %c ", function->ambiguous ? 'a' : '-');
            end_with_text(writer, alias, strcspn(alias, "\n"));
        }
    }
    return map_find(&writer->functions, id) + 1;
}

static Id frame_number(Writer *writer, Id id) {
    Id known = map_find(&writer->frames, id);
    if (known != NONE) return known + 1;
    const Frame *frame = &writer->profile->frames.at[id];
    Id outer = frame->inlined_into == NONE ? 0 : frame_number(writer, frame->inlined_into);
    Id function = function_number(writer, frame->function), file = file_number(writer, frame->line);
    fprintf(writer->out, "#:s-frame %u %u %u", function, file,
            writer->profile->lines.at[frame->line].number);
    if (outer) fprintf(writer->out, " %u", outer);
    fputc('\n', writer->out);
    return map_intern(&writer->frames, id, writer->frames.count) + 1;
}

static void write_code(Writer *writer, const Code *code, const char *record) {
    const Place *places = writer->profile->places.at;
    Id function = function_number(writer, code->function),
       end = code->first_place + code->place_count;
    for (Id i = code->first_place; i < end; i++) frame_number(writer, places[i].frame);
    fprintf(writer->out, "#:s-%s %u %u %c", record, code->number + 1, function,
            code->unoptimised ? 'u' : '-');
    for (Id i = code->first_place; i < end; i++)
        fprintf(writer->out, " %" PRId64 " %u", places[i].offset,
                frame_number(writer, places[i].frame));
    fputc('\n', writer->out);
}

static void write_twin(Writer *writer, Id id) {
    const Profile *profile = writer->profile;
    Id first = first_stack_of_input(profile, profile->codes.at[id].input);
    if (!writer->stacks.first)
        writer->stacks = group_by(&profile->stacks, code, profile->codes.count);
    write_code(writer, &profile->codes.at[id], "twin");
    each_member(stack, &writer->stacks, id)
        fprintf(writer->out, "#:s-moved %u\n", *stack - first + 1);
}

static bool is_settled(const Object *object) {
    return object->debug != DEBUG_FILE_MISSING && object->debug != DEBUG_FILE_CHANGED;
}

/* False where the file has a seal already, and this one would add nothing. */
static bool write_records(Writer *writer, const Groups *codes, Id input) {
    const Profile *profile = writer->profile;
    bool wanted = !profile->inputs.at[input].sealed;
    fprintf(writer->out, "#:seal %d\n", SEAL_VERSION);
    each_member(id, codes, input) {
        const Code *code = &profile->codes.at[*id];
        if (code->number == NONE || code->sealed || !is_settled(&profile->objects.at[code->object]))
            continue;
        object_number(writer, code->object);
        if (writer->recorded[*id] != *id)
            write_twin(writer, *id);
        else if (code->from_dwarf)
            write_code(writer, code, "code");
        wanted |= code->from_dwarf;
    }
    fputs("#:sealed\n", writer->out);
    map_free_each(&writer->objects, &writer->files, &writer->functions, &writer->frames);
    return wanted;
}

static bool write_all(int file, const char *bytes, size_t size) {
    for (ssize_t written; size; bytes += written, size -= written)
        if ((written = write(file, bytes, size)) <= 0) return false;
    return true;
}

/* The cause of failure, or NULL. The file keeps its time, by which the newest run is found. */
static const char *append(int file, const Input *input, const char *seal, size_t size) {
    struct stat status;
    flock(file, LOCK_EX);
    if (fstat(file, &status) || !S_ISREG(status.st_mode)) return "it is not a regular file";
    if ((uint64_t)status.st_size != input->size ||
        status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec != input->modified_ns)
        return "it changed while it was being read";
    off_t end = (off_t)input->whole_size;
    char last = '\n';
    const char *cause = NULL;
    if (pread(file, &last, 1, end - 1) != 1 || ftruncate(file, end)) return strerror(errno);
    void (*before)(int) = signal(SIGXFSZ, SIG_IGN);
    if (!write_all(file, "\n", last != '\n') || !write_all(file, seal, size))
        cause = strerror(errno);
    signal(SIGXFSZ, before);
    if (cause && ftruncate(file, end)) cause = strerror(errno);
    futimens(file, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, status.st_mtim});
    return cause;
}

static const char *seal_input(Writer *writer, const Groups *codes, Id id) {
    const Input *input = &writer->profile->inputs.at[id];
    if (input->foreign) return "only Flamegrind's own profiles record which build ran";
    char *seal = NULL;
    size_t size = 0;
    const char *cause = NULL;
    if (!(writer->out = open_memstream(&seal, &size))) return strerror(errno);
    bool wanted = write_records(writer, codes, id);
    if (fclose(writer->out)) {
        cause = strerror(errno);
    } else if (wanted && input->compressed) {
        cause = "it is compressed; gunzip it first";
    } else if (wanted) {
        int file = open(input->path, O_RDWR | O_APPEND | O_CLOEXEC);
        cause = file < 0 ? strerror(errno) : append(file, input, seal, size);
        if (file >= 0) close(file);
    }
    free(seal);
    return cause;
}

bool write_seals(const Profile *profile, const SourceSearch *sources) {
    Groups codes = group_by(&profile->codes, input, profile->inputs.count);
    bool *own_files = guess_own_files(profile), all = true;
    Id *recorded = recorded_codes(profile);
    for (Id id = 0; id < profile->inputs.count; id++) {
        Writer writer = {
            .recorded = recorded, .profile = profile, .sources = sources, .own_files = own_files};
        const char *cause = seal_input(&writer, &codes, id);
        groups_free(&writer.stacks);
        if (cause) warning("%s: cannot seal it: %s", profile->inputs.at[id].path, cause);
        all &= !cause;
    }
    free_each(own_files, recorded);
    groups_free(&codes);
    return all;
}
