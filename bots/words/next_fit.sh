#!/bin/sh
# A word-guessing bot: it walks on from its last guess, in long strides, to the next answer that fits all the marks.

# In some locales, such as Turkish, [a-z] does not mean the 26 letters.
export LC_ALL=C

# IMPROVE THIS: any word that fits could win, but some tell you more than others.
# The argument is the history, as words: guess marks guess marks ...
choose_guess() {
  printf '%s\n' "$answers" | awk -v history="$1" '
    # The marks that the guess would get, a digit for each letter: 2 exact, 1 misplaced, 0 absent.
    function feedback(secret, guess,    place, letter, unmatched, marks) {
      for (place = 1; place <= length(secret); place++) {
        letter = substr(secret, place, 1)
        if (letter != substr(guess, place, 1)) unmatched = unmatched letter
      }
      for (place = 1; place <= length(guess); place++) {
        letter = substr(guess, place, 1)
        if (letter == substr(secret, place, 1)) marks = marks "2"
        else if (sub(letter, "", unmatched)) marks = marks "1"
        else marks = marks "0"
      }
      return marks
    }
    # Could this word be the secret? Only if it explains all the marks so far.
    function fits(word,    guess) {
      for (guess in clues) if (feedback(word, guess) != clues[guess]) return 0
      return 1
    }
    { answer[NR] = $0; number[$0] = NR }
    END {
      items = split(history, item)
      for (at = 1; at < items; at += 2) clues[item[at]] = item[at + 1]
      at = number[item[items - 1]]
      # The stride is a prime above the size of any list, so it visits every answer before it comes round again.
      do at = (at - 1 + 40009) % NR + 1; while (!fits(answer[at]) && ++tried < NR)
      print answer[at]
    }'
}

# Sets $value to the first value of a key in $line. The keeper's JSON is so plain that this is enough to read it.
find_value() {
  value=${line#*\""$1"\":}
  value=${value%%[,\}]*}
}

# Prints what is between the first pair of brackets in $line.
first_list() {
  printf '%s\n' "$line" | cut -d '[' -f 2 | cut -d ']' -f 1
}

# Stdout is for replies. To debug, use echo ... >&2 and `keeper run --trace`.
while read -r line; do
  case $line in
    '{"type":"hello"'* | '{"type": "hello"'*)
      # The secret is one of the rules' "answers". Their longer list "guesses" has every word that you may play.
      answers=$(first_list | tr -d '" ' | tr ',' '\n')
      echo '{"ready":true}'
      ;;
    '{"type":"turn"'* | '{"type": "turn"'*)
      find_value id && id=$value
      find_value turn && turn=$value
      history=$(first_list | sed 's/"[a-z]*"://g; s/[{}",]/ /g')
      printf '{"id":%s,"turn":%s,"guess":"%s"}\n' "$id" "$turn" "$(choose_guess "$history")"
      ;;
  esac
done
