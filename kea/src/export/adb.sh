# shellcheck shell=sh
# What every exported script does: finding widgets, touching them, and putting the device's settings back.

phone() { adb shell "$@" </dev/null | tr -d '\r'; }

give_up() {
    echo "$1" >&2
    exit 2
}

look() {
    file=/data/local/tmp/kea-export.xml
    screen=$(phone "uiautomator dump $file >/dev/null; cat $file; rm -f $file" 2>/dev/null | tr '>' '\n')
}

# matching PART...: the widgets of the last look whose lines have each part. A part may offer several lines.
matching() {
    lines=$screen
    for part; do lines=$(printf '%s\n' "$lines" | grep -F -e "$part"); done
    printf '%s' "$lines"
}

# nth NUMBER PART...: that one of the matching widgets.
nth() {
    number=$1
    shift
    matching "$@" | sed -n "${number}p"
}

# is_there TRIES NUMBER PART...: waits for that widget, and sets its edges.
is_there() {
    tries=$1
    shift
    while look && widget=$(nth "$@") && [ -z "$widget" ]; do
        tries=$((tries - 1))
        [ "$tries" -gt 0 ] || return 1
        sleep 1
    done
    read -r left top right bottom <<END
$(printf '%s' "$widget" | sed 's/.* bounds="\([^"]*\)".*/\1/; s/[][,]/ /g')
END
}

await() { is_there 5 "$@" || give_up "That widget is not on the screen. Does the app have other data? See --clear."; }

whole_screen() { is_there 5 1 ' bounds="' || give_up "The screen cannot be read. Is the device unlocked?"; }

# point ACROSS DOWN: a point of the widget, by thousandths of its width and height.
point() { echo "$((left + (right - left) * $1 / 1000)) $((top + (bottom - top) * $2 / 1000))"; }

tap() { phone input tap "$(point "$1" "$2")"; }

# A tap on a field that has the focus may open a picker.
focus() { case $widget in *' focused="true"'*) ;; *) tap "$@" ;; esac }

# stroke ACROSS DOWN TO_ACROSS TO_DOWN MILLISECONDS
stroke() { phone input swipe "$(point "$1" "$2")" "$(point "$3" "$4")" "$5"; }

erase() {
    keys=123
    count=$(printf '%s' "$widget" | sed 's/.* text=\(.*\) resource-id=.*/\1/' | wc -c)
    while [ "$count" -gt 0 ]; do keys="$keys 67 112" count=$((count - 1)); done
    phone input keyevent "$keys"
}

type_text() { phone "input text '$(printf '%s' "$1" | sed "s/'/'\\\\''/g; s/ /%s/g")'"; }

close_keyboard() {
    if phone dumpsys input_method | grep -q 'mInputShown=true'; then phone input keyevent 4; fi
}

launch() {
    icon=$(phone cmd package resolve-activity --brief -c android.intent.category.LAUNCHER "$app" | tail -n 1)
    case $icon in
    "$app"/*) phone "am start -W -f 0x10200000 -a android.intent.action.MAIN -c android.intent.category.LAUNCHER -n '$icon'" ;;
    *) phone monkey -p "$app" -c android.intent.category.LAUNCHER 1 ;;
    esac >/dev/null
}

# setting NAME VALUE: changes a system setting until the script ends.
undo=
# shellcheck disable=SC2089 # The quotes are for the device's shell.
setting() {
    before=$(phone settings get system "$1")
    if [ "$before" = null ]; then undo="settings delete system $1; $undo"; else undo="settings put system $1 '$before'; $undo"; fi
    phone settings put system "$1" "$2"
}
# shellcheck disable=SC2090
trap '[ -z "$undo" ] || phone "$undo" >/dev/null' EXIT
trap 'exit 2' INT TERM HUP

by_hand() {
    [ -t 0 ] || give_up "adb cannot do this step. Run the script in a terminal, and it will wait while you do it."
    printf 'adb cannot do this step. Do it on the device, and press Enter. '
    read -r _
}

last_crash() {
    phone logcat -d -b main -b system -b crash | grep -F -e "Process: $app," -e "ANR in $app " -e ">>> $app <<<" | tail -n 1
}

phone pm path "$app" | grep -q '^package:' || give_up "$app is not installed, or no device is attached."
case ${1:-} in
--clear) phone pm clear "$app" >/dev/null ;;
"") phone am force-stop "$app" ;;
*) give_up "The only option is --clear, which erases the app's data first." ;;
esac
