// Translates one module: `translate lighting.frag.spv hlsl50`.

#include <spvx.h>
#include <stdio.h>
#include <stdlib.h>

static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    char *bytes = NULL;
    // Reading first fails on a folder, whose length would make no sense.
    if ((fgetc(file) != EOF || !ferror(file)) && fseek(file, 0, SEEK_END) == 0) {
        const long length = ftell(file);
        rewind(file);
        if (length >= 0 && (bytes = malloc((size_t)length + 1))) *size = fread(bytes, 1, (size_t)length, file);
    }
    fclose(file);
    return bytes;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: translate MODULE TARGET\n", stderr);
        return 2;
    }
    size_t size = 0;
    void *spirv = read_file(argv[1], &size);
    if (!spirv) {
        perror(argv[1]);
        return 1;
    }

    spvx_error *error = NULL;
    spvx_options *options = spvx_options_create(argv[2], &error);
    spvx_translation *translation = options ? spvx_translate(spirv, size, argv[1], options, &error) : NULL;
    spvx_options_destroy(options);
    free(spirv);
    if (!translation) {
        fputs(spvx_error_get_diagnostic(error)->rendered, stderr);
        spvx_error_destroy(error);
        return 1;
    }

    const spvx_diagnostics *diagnostics = spvx_translation_get_diagnostics(translation);
    for (size_t i = 0; i < diagnostics->count; i++) fputs(diagnostics->items[i]->rendered, stderr);
    fputs(spvx_translation_get_source(translation), stdout);
    spvx_translation_destroy(translation);
    return 0;
}
