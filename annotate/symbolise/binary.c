/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/binary.h"

#include "os/installation.h"
#include "symbolise/fetch.h"
#include "util/path.h"
#include "util/text.h"

#include <dlfcn.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static const char SYSTEM_DEBUG_DIRECTORY[] = "/usr/lib/debug";
enum { COMPRESSED_BY_ZSTD = 2 };

static DwarfFile elf_open(const char *path) {
    DwarfFile file = {.descriptor = -1};
    struct stat status;
    elf_version(EV_CURRENT);
    if (stat(path, &status) || !S_ISREG(status.st_mode)) return file;
    file.descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (file.descriptor >= 0) file.elf = elf_begin(file.descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
    return file;
}

void dwarf_file_close(DwarfFile *file) {
    dwarf_end(file->dwarf);
    elf_end(file->elf);
    if (file->descriptor >= 0) close(file->descriptor);
    array_each(bytes, &file->inflated) free(*bytes);
    array_free(&file->inflated);
}

/* NULL for a section with no contents. */
static const char *section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) || !gelf_getshdr(section, header) ||
        header->sh_type == SHT_NOBITS)
        return NULL;
    return elf_strptr(elf, names, header->sh_name);
}

/* What follows `.debug_` in the section's name, or NULL. */
static const char *debug_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header) {
    const char *name = section_name(elf, section, header);
    if (name && starts_with(name, ".zdebug_")) return name + strlen(".zdebug_");
    return name && starts_with(name, ".debug_") ? name + strlen(".debug_") : NULL;
}

static bool has_dwarf(Elf *elf) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name = debug_section_name(elf, section, &header);
        if (name && strcmp(name, "info") == 0) return true;
    }
    return false;
}

Elf_Data *dwarf_file_section(const DwarfFile *file, const char *name) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        const char *found = debug_section_name(file->elf, section, &header);
        if (found && strcmp(found, name) == 0) return elf_getdata(section, NULL);
    }
    return NULL;
}

/* libelf reads zstd only from 0.189 on, but every system with a package manager has the library. */
static void inflate_zstd(DwarfFile *file, Elf_Scn *section, GElf_Shdr *header) {
    GElf_Chdr compression;
    if (!gelf_getchdr(section, &compression) || compression.ch_type != COMPRESSED_BY_ZSTD) return;
    static size_t (*decompress)(void *to, size_t room, const void *from, size_t size);
    void *library = decompress ? NULL : dlopen("libzstd.so.1", RTLD_NOW);
    if (library) *(void **)&decompress = dlsym(library, "ZSTD_decompress");
    Elf_Data *data = elf_getdata(section, NULL);
    size_t skipped = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT), size = compression.ch_size;
    char *bytes = decompress && data && data->d_size > skipped ? malloc(size) : NULL;
    if (!bytes) return;
    array_push(&file->inflated, bytes);
    if (decompress(bytes, size, (char *)data->d_buf + skipped, data->d_size - skipped) != size)
        return;
    data->d_buf = bytes;
    data->d_type = ELF_T_BYTE;
    header->sh_size = data->d_size = size;
    header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    gelf_update_shdr(section, header);
}

/* libdw inflates every section as it opens the file, so those that we never read are hidden. */
static void prepare_sections(DwarfFile *file) {
    static const char *const unread[] = {"loc",     "macro", "macinfo", "frame",
                                         "aranges", "pub",   "names"};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        const char *name = debug_section_name(file->elf, section, &header);
        if (!name || !(header.sh_flags & SHF_COMPRESSED)) continue;
        for (size_t i = 0; i < COUNT_OF(unread); i++)
            if (starts_with(name, unread[i])) header.sh_type = SHT_NOBITS;
        if (header.sh_type == SHT_NOBITS)
            gelf_update_shdr(section, &header);
        else
            inflate_zstd(file, section, &header);
    }
}

DwarfFile dwarf_file_open(const char *path) {
    DwarfFile file = elf_open(path);
    if (!file.elf) return file;
    prepare_sections(&file);
    file.dwarf = dwarf_begin_elf(file.elf, DWARF_C_READ, NULL);
    return file;
}

/* Empty where there is none. The caller frees it. */
static char *build_id_of(Elf *elf) {
    const void *bytes;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
    char *text = allocate(size > 0 ? 2 * size + 1 : 1, 1);
    for (ssize_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const unsigned char *)bytes)[i]);
    return text;
}

static bool has_build_id(Elf *elf, const char *id) {
    char *found = build_id_of(elf);
    bool same = strcmp(found, id) == 0;
    free(found);
    return same;
}

static bool is_same_build(const DwarfFile *file, const Object *object) {
    struct stat status;
    if (elf_kind(file->elf) != ELF_K_ELF) return false;
    if (*object->build_id) return has_build_id(file->elf, object->build_id);
    return !object->size ||
           (fstat(file->descriptor, &status) == 0 && (uint64_t)status.st_size == object->size &&
            status.st_mtime == object->modified);
}

static bool is_executable(Elf *elf) {
    GElf_Ehdr header;
    GElf_Phdr segment;
    if (gelf_getehdr(elf, &header) && header.e_type == ET_EXEC) return true;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_DYNAMIC) continue;
        Elf_Data *data =
            elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_DYN);
        GElf_Dyn entry;
        for (int j = 0; data && gelf_getdyn(data, j, &entry); j++)
            if (entry.d_tag == DT_DEBUG) return true;
    }
    return false;
}

/* Compilers sign the .comment section, which stripping keeps. */
static bool is_from_rustc(Elf *elf) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name = section_name(elf, section, &header);
        Elf_Data *data = name && strcmp(name, ".comment") == 0 ? elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf && memmem(data->d_buf, data->d_size, "rustc", strlen("rustc")))
            return true;
    }
    return false;
}

typedef struct {
    BinaryFiles files;
    char *build_id, *link;
    GElf_Word link_checksum;
} Search;

/* Each try_ function takes over `path`. */
static void try_binary(Search *search, const Object *object, char *path) {
    DwarfFile file = elf_open(path);
    BinaryFiles *files = &search->files;
    if (!files->path && is_same_build(&file, object)) {
        files->path = copy_string(path);
        files->state = DEBUG_ABSENT;
        files->executable = is_executable(file.elf);
        files->rust = is_from_rustc(file.elf);
        if (has_dwarf(file.elf)) files->debug_path = copy_string(path);
        const char *link = dwelf_elf_gnu_debuglink(file.elf, &search->link_checksum);
        if (link) search->link = copy_string(link);
        free(search->build_id);
        search->build_id = build_id_of(file.elf);
    } else if (!files->path && file.elf && strcmp(path, object->path) == 0) {
        files->state = DEBUG_FILE_CHANGED;
    }
    dwarf_file_close(&file);
    free(path);
}

static bool belongs(const Search *search, Elf *elf) {
    if (*search->build_id) return has_build_id(elf, search->build_id);
    size_t size;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == search->link_checksum;
}

static void try_debug_file(Search *search, char *path) {
    if (!search->files.debug_path) {
        DwarfFile file = elf_open(path);
        if (file.elf && has_dwarf(file.elf) && belongs(search, file.elf))
            search->files.debug_path = copy_string(path);
        dwarf_file_close(&file);
    }
    free(path);
}

static void try_debug_directory(Search *search, const char *directory,
                                const char *binary_directory) {
    const char *id = search->build_id;
    if (strlen(id) > 2)
        try_debug_file(search, format_string("%s/.build-id/%.2s/%s.debug", directory, id, id + 2));
    if (!search->link) return;
    try_debug_file(search, format_string("%s/%s", directory, search->link));
    try_debug_file(search, format_string("%s/.debug/%s", directory, search->link));
    try_debug_file(search, format_string("%s/%s/%s", directory, binary_directory, search->link));
}

static void try_package(BinaryFiles *files, const char *directory, const char *owner) {
    if (files->package_path || !owner) return;
    char *path = directory ? format_string("%s/%s.dwp", directory, base_name(owner))
                           : format_string("%s.dwp", owner);
    if (access(path, R_OK) == 0)
        files->package_path = path;
    else
        free(path);
}

BinaryFiles binary_find(const Object *object, const Strings *directories) {
    static const Strings none;
    if (!directories) directories = &none;
    Search search = {.files.state = DEBUG_FILE_MISSING, .build_id = copy_string(object->build_id)};
    try_binary(&search, object, copy_string(object->path));
    array_each(directory, directories)
        try_binary(&search, object, format_string("%s/%s", *directory, base_name(object->path)));
    try_binary(&search, object, copy_string(base_name(object->path)));
    char *beside = path_directory(search.files.path ? search.files.path : object->path);
    try_debug_directory(&search, beside, beside);
    array_each(directory, directories) try_debug_directory(&search, *directory, beside);
    try_debug_directory(&search, SYSTEM_DEBUG_DIRECTORY, beside);
    try_debug_directory(&search, installation_debug_directory(), beside);
    try_package(&search.files, NULL, search.files.path);
    try_package(&search.files, NULL, search.files.debug_path);
    array_each(directory, directories) try_package(&search.files, *directory, object->path);
    if (search.files.debug_path) search.files.state = DEBUG_FOUND;
    free(beside);
    free(search.build_id);
    free(search.link);
    return search.files;
}

void binary_fetch(BinaryFiles *files, const Object *object) {
    char *path = files->debug_path ? NULL : fetch_debug_file(object->build_id, object->path);
    if (!path) return;
    Search search = {.files = *files, .build_id = copy_string(object->build_id)};
    try_debug_file(&search, copy_string(path));
    *files = search.files;
    if (files->debug_path)
        files->state = DEBUG_FOUND;
    else
        warning("--debuginfod: %s is not the DWARF of %s, and is ignored", path, object->path);
    free_each(search.build_id, path);
}

void binary_files_free(BinaryFiles *files) {
    free_each(files->path, files->debug_path, files->package_path);
}
