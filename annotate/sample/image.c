// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/image.h"

#include "os/procfs.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_COPY = 1 << 30 };

// Frees `path`. With `inode` 0, any file will do.
static int open_regular(char *path, uint64_t inode, struct stat *status) {
    bool right =
        stat(path, status) == 0 && S_ISREG(status->st_mode) && (!inode || status->st_ino == inode);
    int fd = right ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    free(path);
    return fd;
}

static bool open_file(Image *image, pid_t tid, const Mapping *header) {
    struct stat status;
    int fd = header->deleted
                 ? open_regular(format_string("/proc/%d/exe", tid), header->inode, &status)
                 : open_regular(format_string("/proc/%d/root%s", tid, header->path), 0, &status);
    // The process may just have ended, or be inside a chroot.
    if (fd < 0) fd = open_regular(copy_string(header->path), header->inode, &status);
    if (fd < 0) return false;
    image->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (image->elf) elf_cntl(image->elf, ELF_C_FDREAD);
    close(fd);
    image->size = status.st_size;
    image->modified = status.st_mtime;
    return true;
}

// What is mapped has the dynamic symbols and .eh_frame, but as a rule no section headers.
static void copy_from_memory(Image *image, pid_t tid, const Maps *maps, const Mapping *header) {
    Elf64_Ehdr head;
    if (read_memory(tid, header->start, &head, sizeof head) != sizeof head) return;
    if (memcmp(head.e_ident, ELFMAG, SELFMAG) != 0) return;

    const Mapping *last = header;
    while (header->inode && last < &array_last(&maps->mappings) && last[1].inode == header->inode)
        last++;
    uint64_t size = last->offset + (last->end - last->start);
    if (size > LARGEST_COPY) return;
    char *bytes = allocate(size, 1);
    for (const Mapping *part = header; part <= last; part++) {
        uint64_t length = part->end - part->start;
        if (part->offset + length <= size)
            read_memory(tid, part->start, bytes + part->offset, length);
    }
    if (header->inode) head.e_shoff = head.e_shnum = head.e_shstrndx = 0;
    memcpy(bytes, &head, sizeof head);
    image->copy = bytes;
    image->elf = elf_memory(bytes, size);
}

Image image_open(pid_t tid, const Maps *maps, const Mapping *header) {
    elf_version(EV_CURRENT);
    Image image = {0};
    if (!header->inode || !open_file(&image, tid, header))
        copy_from_memory(&image, tid, maps, header);

    GElf_Ehdr head;
    if (!gelf_getehdr(image.elf, &head) || head.e_ident[EI_CLASS] != ELFCLASS64) {
        image_close(&image);
        return image;
    }
    image.entry = head.e_entry;
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(image.elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD) continue;
        if (!image.span) image.base = segment.p_vaddr / page * page;
        image.span = (segment.p_vaddr + segment.p_memsz + page - 1) / page * page - image.base;
    }
    return image;
}

void image_close(Image *image) {
    elf_end(image->elf);
    free(image->copy);
    *image = (Image){0};
}

Elf *image_share(const Image *image) {
    return elf_begin(-1, ELF_C_READ_MMAP, image->elf);
}
