#!/bin/sh
# A tic-tac-toe bot: it plays any empty cell.

# In some locales, such as Turkish, [a-z] does not mean the 26 letters.
export LC_ALL=C

# IMPROVE THIS: it does not yet see that it could win, or that it must block.
# The argument is the board's rows, as words such as X** *O* ***. It prints a row and a column.
choose_move() {
  awk -v rows="$1" -v me="$me" -v line="$to_win" -v seed="$seed" '
    BEGIN {
      size = split(rows, board)
      for (row = 0; row < size; row++)
        for (col = 0; col < size; col++)
          if (substr(board[row + 1], col + 1, 1) == "*") empty[count++] = row " " col
      # The seed of the turn stands in for rand(), so that a run can be repeated.
      print empty[seed % count]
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
      find_value line && to_win=$value
      echo '{"ready":true}'
      ;;
    turn)
      find_value id && id=$value
      find_value turn && turn=$value
      find_value seed && seed=$value
      find_value you && me=$value
      move=$(choose_move "$(printf '%s\n' "$line" | sed 's/^[^[]*.//; s/].*//; s/[",]/ /g')")
      printf '{"id":%s,"turn":%s,"row":%s,"col":%s}\n' "$id" "$turn" "${move% *}" "${move#* }"
      ;;
  esac
done
