// Headers, identifiers, totals and the class column, on generated tables.
#include "model/util/macros.h"
#include "testbench/support/files.h"

enum { ROWS = 36 };

// In `pattern`, each of these letters after a % stands for a cell of row r, and a digit for that power of ten times r:
// c a text class, sorted; k its number; a, b fractions; m an integer measurement; n the counter from 1; p a shuffled
// identifier; h three one-hot cells; t the same as True and False; z ten pixels.
static void print_cell(FILE *file, char letter, size_t r) {
    const size_t label = 3 * r / ROWS;
    if (letter == 'c')
        fputs((const char *[]){"ash", "elm", "oak"}[label], file);
    else if (letter == 'a' || letter == 'b')
        fprintf(file, "%.2f", (double)((letter == 'a' ? 7 : 11) * r % 13) / 2 + 0.13);
    else if (letter == 'h' || letter == 't')
        for (size_t k = 0; k < 3; k++)
            fprintf(file, "%s%s", k ? "," : "",
                    (const char *[]){"0", "1", "False", "True"}[(k == label) + 2 * (letter == 't')]);
    else if (letter == 'z')
        for (size_t k = 0; k < 10; k++)
            fprintf(file, "%s%d", k ? "," : "", (r + k) % 5 < 2);
    else if (letter >= '0' && letter <= '9')
        fprintf(file, "%.0f", pow(10, letter - '0') * (double)r);
    else
        fprintf(file, "%zu",
                letter == 'k'   ? label
                : letter == 'm' ? 5 * r % 7
                : letter == 'n' ? r + 1
                                : 5000 + 91 * r % 1009);
}

static const char *write_table(const char *header, const char *pattern, const char *footer) {
    FILE *file = fopen("d.csv", "w");
    fprintf(file, "%s\n", header);
    for (size_t row = 0; row < ROWS; row++) {
        for (const char *next = pattern; *next; next++)
            if (*next == '%')
                print_cell(file, *++next, row);
            else
                fputc(*next, file);
        fputc('\n', file);
    }
    fputs(footer, file);
    fclose(file);
    return "d.csv";
}

static void assert_same_data(const dmnn_data *data, const dmnn_data *expected, const char *description) {
    if (data->rows != expected->rows || data->inputs != expected->inputs || data->outputs != expected->outputs)
        fail_msg("%s gives %s", description, dmnn_data_describe(data).text);
    for (size_t row = 0; row < data->rows; row++) {
        for (uint32_t i = 0; i < data->inputs; i++)
            assert_true(dmnn_data_input(data, row, i) == dmnn_data_input(expected, row, i));
        for (uint32_t k = 0; k < data->outputs; k++)
            assert_true(dmnn_data_target(data, row, k) == dmnn_data_target(expected, row, k));
    }
}

typedef struct {
    const char *header, *pattern, *footer;
    dmnn_data_options options;
} table_case;

// Each case also reads the same way with the network that it trains.
TEST(test_equivalent_tables_give_equal_data) {
    static const table_case cases[] = {
        {"", "%a,%b,%c", "", {0}},
        {"2019,2020,tree", "%a,%b,%c", "", {0}},
        {"450,550,tree", "%a,%b,%c", "", {0}},
        {"700.5,400.5,tree", "%a,%b,%c", "", {0}},
        {"0,1,2", "%a,%b,%k", "", {0}},
        {"1,2,3", "%a,%b,%k", "", {0}},
        {",0,1,2", "%0,%a,%b,%k", "", {0}},
        {"# of rings,b,tree", "%a,%b,%c", "", {0}},
        {"# a b tree", "%a %b %c", "", {0}},
        {"", "%n,%a,%b,%c", "", {0}},
        {"Lfd,a,b,tree", "%n,%a,%b,%c", "", {0}},
        {"a,sample no.,b,tree", "%a,%n,%b,%c", "", {0}},
        {"a,b,PlotID,tree", "%a,%b,%p,%c", "", {0}},
        {"Unnamed: 0.1,Unnamed: 0,index,a,b,tree", "%0,%0,%0,%a,%b,%c", "", {0}},
        {"sample,a,b,tree", "s%n,%a,%b,%c", "", {0}},
        {"a,b,tree", "r%n,%a,%b,%c", "", {0}},
        {"a,b,tree", "%a,%b,%c", "110.18,115.68,\n", {0}},
        {"id,a,b,tree", "%n,%a,%b,%c", "Mean,3.1,3.1,\nTotal:,1,2,\n", {0}},
        {"note,a,m,b,tree", "x,%a,%m,%b,%c", "", {.ignore_columns = "Note,3"}},
        {"a,b,ash,elm,oak", "%a,%b,%h", "", {.one_hot = 3}},
        {"", "%a,%b,%t", "", {.one_hot = 3}},
        {"tree,a,b", "%c,%a,%b", "", {.class_column = "tree"}},
    };
    dmnn_data *expected = read_data_or_fail(write_table("a,b,tree", "%a,%b,%c", ""), NO_OPTIONS, NULL);
    assert_int_equal(expected->rows, ROWS);
    for (const table_case *next = cases; next < cases + DMNN_ARRAY_SIZE(cases); next++) {
        dmnn_data *data =
            read_data_or_fail(write_table(next->header, next->pattern, next->footer), next->options, NULL);
        assert_same_data(data, expected, next->header);
        dmnn_net *net = fit_network_or_fail(data);
        dmnn_data_free(data);
        data = read_data_or_fail("d.csv", NO_OPTIONS, net);
        assert_same_data(data, expected, next->header);
        dmnn_data_free(data);
        dmnn_net_free(net);
    }
    dmnn_data_free(expected);
}

TEST(test_doubtful_tables_are_refused) {
    static const char *const cases[][3] = {
        {"a,b,ash,elm,oak", "%a,%b,%h", "give one_hot 3"},
        {"", "%a,%t", "give one_hot 3"},
        {"tree,a,rings", "%c,%a,%m", "is the class in column 'tree'"},
        {"a,species,width", "%a,%k,%m", "is the class in column 'species'"},
        {"", "%k,%z", "is the class in column 1"},
        {"y,p1,p2", "%k,%m,%m", "is the class in column 'y'"},
        {"a,tree,note", "%a,%c,seen %n times", "is the class in column 'tree'"},
        {"a,target", "%a,%1", "give targets 1"},
        {"", "%a,%n", "give targets 1"},
        {"a,price", "%a,$%m", "give targets 1"},
        {"a,name,tree", "%a,n%p,%c", "list the column in ignore_columns"},
        {"90,40,70,rare", "%a,%b,%a,%c", "give header yes or header no"},
    };
    dmnn_error error;
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++)
        assert_refused(dmnn_data_read(write_table(cases[i][0], cases[i][1], ""), NULL, NULL, &error), cases[i][2]);
    assert_table_refused("00,a\n01,b\n10,b\n11,a\n", NO_OPTIONS, NULL, "bit strings");
    assert_table_refused("1,1,0\n2,1,1\n", (dmnn_data_options){.one_hot = 2}, NULL, "d.csv:2: the 2 one-hot columns");
    assert_table_refused("a,c\n1,x\n", (dmnn_data_options){.ignore_columns = "b"}, NULL, "no column is named 'b'");
}

TEST(test_real_inputs_and_classes_are_kept) {
    static const struct {
        table_case table;
        uint32_t inputs, outputs;
    } cases[] = {
        {{"id,tree", "%n,%c", "", {0}}, 1, 3},
        {{"year,a,tree", "%n,%a,%c", "", {0}}, 2, 3},
        {{"store_id,a,tree", "%m,%a,%c", "", {0}}, 2, 3},
        {{"index,a,tree", "%b,%a,%c", "", {0}}, 2, 3},
        {{"no,a,tree", "%n,%a,%c", "", {.ignore_columns = "none"}}, 2, 3},
        {{"u,a,y", "%n,%a,%1", "", {.targets = 1}}, 2, 1},
        {{"a,b,label", "%a,%b,%p", "", {0}}, 2, ROWS},
        {{"", "%z,%n", "", {0}}, 10, ROWS},
        {{"", "%a,%b,%m00", "", {0}}, 2, 7},
        {{"type,a,quality", "%c,%a,%m", "", {0}}, 4, 7},
        {{"method,a,ok", "mean,%a,%k", "", {0}}, 2, 3},
    };
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++) {
        const table_case *table = &cases[i].table;
        dmnn_data *data = read_data_or_fail(write_table(table->header, table->pattern, ""), table->options, NULL);
        if (data->rows != ROWS || data->inputs != cases[i].inputs || data->outputs != cases[i].outputs)
            fail_msg("case %zu gives %s", i, dmnn_data_describe(data).text);
        dmnn_data_free(data);
    }
}

TEST(test_shifted_columns_are_refused) {
    const dmnn_data_options one_target = {.targets = 1};
    dmnn_net *net = fit_network_to_table("a,b,y\n0,0,0\n1,9,1\n9,2,0\n", one_target);
    assert_table_refused("1,5,6\n2,3,4\n3,7,1\n", NO_OPTIONS, net, "give ignore_columns 1");
    assert_table_refused("507,5,6\n", NO_OPTIONS, net, "give ignore_columns 1");
    assert_table("507,5,6\n", (dmnn_data_options){.ignore_columns = "1"}, net, 1, 2, 0, (double[]){5, 6});
    assert_table("507,5,1\n", one_target, net, 1, 2, 1, (double[]){507, 5, 1});
    assert_table("7,5,6,1\n8,3,4,0\n", NO_OPTIONS, net, 2, 2, 1, (double[]){5, 6, 1, 3, 4, 0});
    dmnn_net_free(net);
    net = fit_network_to_table("time,b,y\n1,0,0\n2,9,1\n3,2,0\n", one_target);
    assert_table("1,2,0\n2,3,1\n3,1,1\n", NO_OPTIONS, net, 3, 2, 1, (double[]){1, 2, 0, 2, 3, 1, 3, 1, 1});
    dmnn_net_free(net);
}

TEST(test_description_lists_rows_columns_and_classes) {
    dmnn_data *data = read_data_or_fail(write_table("no,a,kind,tree", "%n,%a,k%k,%c", ""), NO_OPTIONS, NULL);
    assert_string_equal(dmnn_data_describe(data).text,
                        "36 rows, 4 inputs from 1 numeric and 1 text column; ignored: column 'no'\n"
                        "3 classes in column 'tree': ash (12), elm (12), oak (12)\n");
    dmnn_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_equivalent_tables_give_equal_data),
        cmocka_unit_test(test_doubtful_tables_are_refused),
        cmocka_unit_test(test_real_inputs_and_classes_are_kept),
        cmocka_unit_test(test_shifted_columns_are_refused),
        cmocka_unit_test(test_description_lists_rows_columns_and_classes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
