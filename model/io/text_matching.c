#include "model/io/text_matching.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "model/util/macros.h"

bool dmnn_list_contains(const char *list, const char *text) {
    const size_t length = strlen(text);
    for (const char *end; *list; list = end + (*end == '|')) {
        end = strchrnul(list, '|');
        if ((size_t)(end - list) == length && strncasecmp(list, text, length) == 0)
            return true;
    }
    return false;
}

bool dmnn_fold_case(const char *text, dmnn_string_buffer *folded) {
    wchar_t wide[1000];
    const size_t length = mbstowcs(wide, text, DMNN_ARRAY_SIZE(wide));
    if (length >= DMNN_ARRAY_SIZE(wide))
        return false;
    for (size_t i = 0; i < length; i++) {
        if (wide[i] > 0x10ffff)
            return false;
        wide[i] -= wide[i] >= 0xff01 && wide[i] <= 0xff5e ? 0xfee0 : 0; // full-width forms of ASCII
        wide[i] = (wchar_t)towlower(towupper((wint_t)wide[i])); // through upper case, so that both Greek sigmas agree
    }
    return wcstombs(folded->text, wide, sizeof folded->text) < sizeof folded->text;
}

dmnn_string_buffer dmnn_normalize_name(const char *name) {
    dmnn_string_buffer key;
    if (!dmnn_fold_case(name + (*name == '#'), &key))
        key = dmnn_string_format("%s", name);
    char *out = key.text;
    for (const char *next = key.text; *next; next++)
        if (*next != ' ' && *next != '_')
            *out++ = *next;
    *out = '\0';
    return key;
}

// Whether `list` has one of the name's words: the runs of letters, split also where a capital follows a small letter.
static bool has_word_in(const char *name, const char *list) {
    const unsigned char *next = (const unsigned char *)name;
    while (*next) {
        char word[32];
        size_t length = 0;
        while (length + 1 < sizeof word && (isalpha(*next) || *next >= 0x80) &&
               !(length && isupper(*next) && islower(next[-1])))
            word[length++] = (char)*next++;
        word[length] = '\0';
        if (length && dmnn_list_contains(list, word))
            return true;
        next += !length;
    }
    return false;
}

dmnn_name_kind dmnn_classify_name(const char *name) {
    if (dmnn_list_contains("class|label", name))
        return DMNN_NAME_CLASS;
    if (dmnn_list_contains("target", name))
        return DMNN_NAME_TARGET;
    if (has_word_in(name, "id|uid|uuid|guid|identifier|unnamed|rowid|rownames|rownum"))
        return DMNN_NAME_IDENTIFIER;
    if (has_word_in(name, "class|classes|label|labels|species|category|variety|cultivar|diagnosis|outcome|digit|letter|"
                          "type|kind|group|cluster|grade|quality|rating|status|state"))
        return DMNN_NAME_CATEGORY;
    if (has_word_in(name, "time|timestamp|year|month|week|day|hour|minute|second|seconds|age|angle|depth|distance|"
                          "position|width|length|height|size|area|weight|mass|price|cost|amount|income|salary|sales|"
                          "count|total|temperature|temp|pressure|speed|load|voltage|current|frequency|dose") ||
        dmnn_list_contains("t|x", name))
        return DMNN_NAME_MEASUREMENT;
    const size_t length = strlen(name);
    if (has_word_in(name, "index|idx|no|nr|num|number|nummer|row|line|serial|seq|sample|obs|observation|case|record|"
                          "subject|patient|trial|item|entry|instance") ||
        dmnn_list_contains("#|\u2116|level_0", name) || (length > 2 && strcasecmp(name + length - 2, "id") == 0))
        return DMNN_NAME_ROW_NUMBER;
    return DMNN_NAME_NEUTRAL;
}
