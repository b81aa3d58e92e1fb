#include "pin/file_classes.h"

#include "util/pairmap.h"

/* Each stands for all that is in it too. A project may be elsewhere in /usr, such as /usr/src. */
static const HChar *const installed[] = {"/bin",           "/etc",
                                         "/lib",           "/lib64",
                                         "/sbin",          "/usr/bin",
                                         "/usr/include",   "/usr/lib",
                                         "/usr/lib64",     "/usr/libexec",
                                         "/usr/sbin",      "/usr/share",
                                         "/usr/local/bin", "/usr/local/include",
                                         "/usr/local/lib", "/usr/local/share"};

static const HChar *const common_folders[] = {"/",    "/dev", "/dev/shm",
                                              "/tmp", "/usr", "/usr/local"};

static Bool is_within(const HChar *folder, const HChar *path)
{
    const SizeT length = VG_(strlen)(folder);
    return starts_with(path, folder) && (!path[length] || path[length] == '/');
}

static FileClass class_by_path(const HChar *path)
{
    for (SizeT i = 0; i < COUNT_OF(installed); i++)
        if (is_within(installed[i], path))
            return FILE_INSTALLED;
    for (SizeT i = 0; i < COUNT_OF(common_folders); i++)
        if (VG_STREQ(path, common_folders[i]))
            return FILE_UNDATED;
    return is_within("/proc", path) || is_within("/sys", path) ||
                   starts_with(path, "/memfd:irgrind")
               ? FILE_UNDATED
               : FILE_ORDINARY;
}

Bool file_is_stream(const FileStatus *status)
{
    return VKI_S_ISFIFO(status->mode) || VKI_S_ISSOCK(status->mode) || VKI_S_ISCHR(status->mode);
}

FileClass file_class_of(const Syscall *call, const FileStatus *status)
{
    static PairMap known;
    const FileId id = status->storage.id;
    if (file_is_stream(status) || file_is_output(id))
        return FILE_UNDATED;
    FileClass *class = pairmap_find(&known, (const void *)id.device, id.inode);
    if (!class) {
        *(class = NEW(FileClass)) = class_by_path(file_call_real_path(call, status));
        pairmap_add(&known, (const void *)id.device, id.inode, class);
    }
    return *class;
}
