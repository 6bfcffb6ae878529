/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/screen.h"

#include "os/installation.h"
#include "os/process.h"

#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 25 };
enum { XTERM_BLACK = 16, XTERM_DEEP_BLUE = 20, XTERM_WHITE = 231, XTERM_COLORS = 256 };

/* Nearly every terminal understands it, and a bundle carries its description. */
#define USUAL_TERMINAL "xterm-256color"

static struct {
    SCREEN *curses;
    FILE *keyboard;
    int out;
    bool color;
    volatile sig_atomic_t lent;
    struct termios modes;           /* as they were found */
    char farewell[256];             /* undoes what curses set up */
    struct sigaction earlier[NSIG]; /* such as that which removes unfinished files */
} screen;

/* The terminal's name, or that of a stand-in if this machine has no description of it. */
static const char *described_terminal(int out) {
    int found;
    const char *name = getenv("TERM");
    if (!name || !*name || strcmp(name, "dumb") == 0) return NULL;
    if (setupterm(name, out, &found) != OK) {
        setenv("TERMINFO_DIRS", installation_terminfo_directories(), false);
        if (setupterm(name = USUAL_TERMINAL, out, &found) != OK) return NULL;
    }
    bool addressable = cursor_address;
    del_curterm(cur_term);
    return addressable ? name : NULL;
}

bool screen_possible(FILE *out, Error *error) {
    FILE *keyboard = isatty(fileno(out)) ? fopen("/dev/tty", "re") : NULL;
    if (!keyboard)
        return refuse(error, "--browse needs a terminal; for a file or a pipe, leave it out, or "
                             "use a view such as --lines or --tree");
    fclose(keyboard);
    return described_terminal(fileno(out)) ||
           refuse(error,
                  "--browse needs a terminal that can move its cursor, and TERM is \"%s\"; try "
                  "TERM=" USUAL_TERMINAL ", or a view such as --lines",
                  getenv("TERM") ? getenv("TERM") : "");
}

/* Unlike endwin(), this is safe in a signal handler. */
static void restore_terminal(void) {
    if (!screen.curses || screen.lent) return;
    TEMP_FAILURE_RETRY(write(screen.out, screen.farewell, strlen(screen.farewell)));
    tcsetattr(screen.out, TCSANOW, &screen.modes);
}

static void on_fatal_signal(int number) {
    if (screen.lent && (number == SIGINT || number == SIGQUIT)) return; /* it is for the editor */
    restore_terminal();
    sigaction(number, &screen.earlier[number], NULL);
    raise(number);
}

static void catch_fatal_signals(void) {
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                                SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE,
                                SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction *earlier = &screen.earlier[fatal[i]];
        if (sigaction(fatal[i], NULL, earlier) == 0 && earlier->sa_handler != SIG_IGN)
            sigaction(fatal[i], &(struct sigaction){.sa_handler = on_fatal_signal}, NULL);
    }
}

static void prepare_farewell(void) {
    const char *parts[] = {exit_attribute_mode, cursor_normal, keypad_local, exit_ca_mode,
                           has_mouse() ? "\033[?1000l\033[?1006l" : NULL};
    size_t used = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *padding = parts[i] ? strstr(parts[i], "$<") : NULL;
        int length = !parts[i] ? 0 : padding ? (int)(padding - parts[i]) : (int)strlen(parts[i]);
        if (length && used + length < sizeof screen.farewell)
            used += sprintf(screen.farewell + used, "%.*s", length, parts[i]);
    }
}

bool screen_open(FILE *out, bool color, Error *error) {
    if (!screen_possible(out, error)) return false;
    fflush(out);
    setlocale(LC_CTYPE, "C.UTF-8"); /* as in util/text.h */
    /* Exported sizes would override the terminal's own, even after a resize. */
    unsetenv("COLUMNS");
    unsetenv("LINES");
    screen.out = fileno(out);
    screen.keyboard = fopen("/dev/tty", "r+e");
    tcgetattr(screen.out, &screen.modes);
    catch_fatal_signals();
    atexit(restore_terminal);
    if (screen.keyboard)
        screen.curses = newterm(described_terminal(screen.out), out, screen.keyboard);
    if (!screen.curses) return refuse(error, "--browse cannot set up this terminal; check TERM");
    mousemask(BUTTON1_PRESSED | BUTTON3_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    prepare_farewell();
    cbreak();
    noecho();
    noqiflush(); /* or Ctrl-C may discard the farewell that it sets off */
    keypad(stdscr, true);
    curs_set(0);
    set_escdelay(ESCAPE_DELAY_MS);
    screen.color = color && has_colors() && start_color() == OK && use_default_colors() == OK;
    return true;
}

void screen_close(void) {
    endwin();
    delscreen(screen.curses);
    screen.curses = NULL;
    fclose(screen.keyboard);
}

int screen_run(const char *const *words) {
    FILE *terminal = screen.keyboard;
    endwin();
    screen.lent = true;
    /* If both are stopped and continued, curses must not take the screen back. */
    struct sigaction on_stop;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &on_stop);
    int status = process_run(
        &(Program){.words = words, .input = terminal, .output = terminal, .errors = terminal});
    sigaction(SIGTSTP, &on_stop, NULL);
    screen.lent = false;
    refresh();
    return status;
}

int screen_width(void) {
    return COLS;
}

int screen_height(void) {
    return LINES;
}

bool screen_has_backgrounds(void) {
    return screen.color && COLORS >= XTERM_COLORS;
}

/* The same palette as the text views'. A selection is one bar, which reads on any theme. */
static void use_look(Look look) {
    static const struct {
        attr_t attributes;
        int color;
    } styles[] = {[STYLE_PLAIN] = {A_NORMAL, -1},        [STYLE_STRONG] = {A_BOLD, -1},
                  [STYLE_FAINT] = {A_DIM, -1},           [STYLE_PLACE] = {A_NORMAL, COLOR_CYAN},
                  [STYLE_HOT] = {A_BOLD, COLOR_RED},     [STYLE_WARM] = {A_NORMAL, COLOR_MAGENTA},
                  [STYLE_GOOD] = {A_NORMAL, COLOR_GREEN}};
    attr_t attributes = styles[look.style].attributes | (look.found ? A_UNDERLINE : 0);
    int pair = 0;
    bool painted = look.background && screen_has_backgrounds();
    if (look.selected && painted) /* among pale boxes, a pale bar would not stand out */
        pair = alloc_pair(XTERM_WHITE, XTERM_DEEP_BLUE);
    else if (look.selected)
        attributes = (attributes & ~A_DIM) | A_REVERSE;
    else if (painted)
        pair = alloc_pair(XTERM_BLACK, look.background);
    else if (screen.color && styles[look.style].color >= 0)
        pair = alloc_pair(styles[look.style].color, -1);
    attr_set(attributes, (short)MAX(pair, 0), NULL);
}

void screen_erase(void) {
    erase();
}

int screen_text(Strip strip, Look look, const char *text, Cut cut) {
    char *safe = NULL;
    size_t size = 0;
    FILE *stream = move(strip.row, strip.left) == OK ? open_memstream(&safe, &size) : NULL;
    if (!stream) return 0;
    int used = text_put_fitted(stream, text, MIN(strip.width, COLS - strip.left), cut);
    fclose(stream);
    use_look(look);
    addstr(safe);
    free(safe);
    return used;
}

void screen_fill(Strip strip, Look look, const char *character) {
    if (move(strip.row, strip.left) != OK) return;
    use_look(look);
    for (int i = MIN(strip.width, COLS - strip.left); i > 0; i--) addstr(character);
}

void screen_show(void) {
    refresh();
}

/* It has a window of its own, since the next screen may be half drawn. */
void screen_show_working(void) {
    WINDOW *last_row = newwin(1, COLS, LINES - 1, 0);
    if (!last_row) return;
    wattron(last_row, A_DIM);
    waddstr(last_row, " Working…");
    wrefresh(last_row);
    delwin(last_row);
    touchwin(stdscr);
}

static Press mouse_input(void) {
    MEVENT event;
    if (getmouse(&event) != OK) return (Press){.key = INPUT_NONE};
    int key = event.bstate & BUTTON1_PRESSED   ? INPUT_CLICK
              : event.bstate & BUTTON3_PRESSED ? INPUT_ESCAPE
              : event.bstate & BUTTON4_PRESSED ? INPUT_WHEEL_UP
              : event.bstate & BUTTON5_PRESSED ? INPUT_WHEEL_DOWN
                                               : INPUT_NONE;
    return (Press){key, event.y, event.x};
}

static int named_key(wint_t code) {
    static const int keys[][2] = {{KEY_ENTER, INPUT_ENTER},   {KEY_BACKSPACE, INPUT_BACKSPACE},
                                  {KEY_BTAB, INPUT_BACK_TAB}, {KEY_UP, INPUT_UP},
                                  {KEY_DOWN, INPUT_DOWN},     {KEY_LEFT, INPUT_LEFT},
                                  {KEY_RIGHT, INPUT_RIGHT},   {KEY_PPAGE, INPUT_PAGE_UP},
                                  {KEY_HOME, INPUT_HOME},     {KEY_NPAGE, INPUT_PAGE_DOWN},
                                  {KEY_END, INPUT_END},       {KEY_F(1), '?'},
                                  {KEY_RESIZE, INPUT_RESIZE}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] == (int)code) return keys[i][1];
    return INPUT_NONE;
}

/* A key that the terminal's description lacks, such as Ctrl-Alt-Up, comes as ESC [ ... LETTER. It
 * must not be taken for Esc and other keys. */
static int after_escape(void) {
    wint_t next;
    nodelay(stdscr, true);
    int kind = get_wch(&next);
    bool sequence = kind == OK && (next == '[' || next == 'O');
    if (sequence)
        while (get_wch(&next) == OK && next < '@') continue;
    else if (kind == OK)
        unget_wch((wchar_t)next);
    else if (kind == KEY_CODE_YES)
        ungetch((int)next);
    nodelay(stdscr, false);
    return sequence ? INPUT_NONE : INPUT_ESCAPE;
}

static bool hung_up(void) {
    struct pollfd keyboard = {.fd = fileno(screen.keyboard)};
    return errno == EIO || poll(&keyboard, 1, 0) > 0;
}

Press screen_input(void) {
    wint_t code;
    errno = 0;
    int kind = get_wch(&code), key = (int)code;
    if (kind == ERR)
        key = hung_up() ? INPUT_ENDED : INPUT_NONE;
    else if (kind == KEY_CODE_YES && code == KEY_MOUSE)
        return mouse_input();
    else if (kind == KEY_CODE_YES)
        key = named_key(code);
    else if (code == '\n' || code == '\r')
        key = INPUT_ENTER;
    else if (code == '\b' || code == '\177')
        key = INPUT_BACKSPACE;
    else if (code == '\033')
        key = after_escape();
    else if (code == CONTROL('l'))
        clearok(curscr, true);
    return (Press){.key = key};
}
