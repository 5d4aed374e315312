#!/bin/sh
# A Mastermind bot: it counts on from its last guess, in long strides, to the next code that fits all the feedback.

# In some locales, such as Turkish, [a-z] does not mean the 26 letters.
export LC_ALL=C

# IMPROVE THIS: any code that fits will win in the end, but some tell you more than others.
# The argument is the history, as words: guess exact misplaced guess exact misplaced ...
choose_guess() {
  awk -v history="$1" -v pegs="$pegs" -v colors="$colors" -v repeats="$repeats" '
    # Would the guess have got this feedback if the code were the secret?
    function explains(code, guess, exact, misplaced,    peg, in_place, shared, unmatched) {
      unmatched = code
      for (peg = 1; peg <= pegs; peg++) {
        in_place += substr(code, peg, 1) == substr(guess, peg, 1)
        shared += sub(substr(guess, peg, 1), "", unmatched)
      }
      return in_place == exact && shared - in_place == misplaced
    }
    function fits(code,    at) {
      for (at = 1; at < words; at += 3) if (!explains(code, word[at], word[at + 1], word[at + 2])) return 0
      return 1
    }
    # Codes are numbers with colors for digits. One that breaks the rules comes out empty.
    function spell(number,    code, color) {
      for (code = ""; length(code) < pegs; number = int(number / base)) {
        color = substr(colors, number % base + 1, 1)
        if (repeats == "false" && index(code, color)) return ""
        code = color code
      }
      return code
    }
    BEGIN {
      words = split(history, word)
      base = length(colors)
      last = words ? word[words - 2] : ""
      for (peg = 1; peg <= length(last); peg++) number = number * base + index(colors, substr(last, peg, 1)) - 1
      # The stride is a prime above 36, so it visits every code before it comes round again.
      do code = spell(number = (number + 467) % base ^ pegs); while (code == "" || !fits(code))
      print code
    }'
}

# Sets $value to the first value of a key in $line. The keeper's JSON is so plain that this is enough to read it.
find_value() {
  value=${line#*\""$1"\":}
  value=${value%%[,\}]*}
  value=${value# } value=${value#\"} value=${value%\"}
}

# Stdout is for replies. To debug, use echo ... >&2 and `keeper run --trace`.
while read -r line; do
  find_value type
  case $value in
    hello)
      find_value pegs && pegs=$value
      find_value colors && colors=$value
      find_value repeats && repeats=$value
      if awk "BEGIN { exit ${#colors} ^ $pegs <= 2e7 }"; then
        echo 'This board is too large for a bot that goes through all its codes. See builtin:stepwise.' >&2
        exit 1
      fi
      echo '{"ready":true}'
      ;;
    turn)
      find_value id && id=$value
      find_value turn && turn=$value
      history=$(printf '%s\n' "$line" | sed 's/^[^[]*.//; s/].*//; s/"[a-z]*"://g; s/[{}",]/ /g')
      printf '{"id":%s,"turn":%s,"guess":"%s"}\n' "$id" "$turn" "$(choose_guess "$history")"
      ;;
  esac
done
