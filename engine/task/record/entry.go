package record

// Entry is a record together with the bytes that wide operators match or sort
// it by. An encoded entry is itself a record, so it travels like any other.
type Entry struct {
	// ID is equal for equal keys or, for a sort, compares as the keys do.
	// No ID is a prefix of another.
	ID []byte
	// Key and Value are the two halves of the carried record. Either may be empty.
	Key, Value []byte
}

// AppendHeader encodes all of an entry but its Value, which follows it. A key
// that is its own ID, as most are, is stored once.
func AppendHeader(dst, id, key []byte) []byte {
	if string(id) == string(key) {
		return append(AppendUint(dst, uint64(len(id))<<1|1), id...)
	}
	return AppendBytes(append(AppendUint(dst, uint64(len(id))<<1), id...), key)
}

// FinishHeader makes a header of a spare byte and a key that is its own ID. It
// reports false if the key is too long for that.
func FinishHeader(header []byte) bool {
	header[0] = byte(len(header)-1)<<1 | 1
	return len(header) <= 0x40
}

// EntryID gives an encoded entry's ID.
func EntryID(entry []byte) []byte {
	header, rest := Uint(entry)
	return rest[:header>>1]
}

// ParseEntry takes an encoded entry apart.
func ParseEntry(entry []byte) Entry {
	header, rest := Uint(entry)
	id, rest := rest[:header>>1], rest[header>>1:]
	if header&1 == 1 {
		return Entry{ID: id, Key: id, Value: rest}
	}
	key, value := Cut(rest)
	return Entry{ID: id, Key: key, Value: value}
}

// Carried gives the record in an encoded entry: its Key, then its Value.
func Carried(entry []byte) []byte {
	header, rest := Uint(entry)
	if header&1 == 0 {
		_, rest = Uint(rest[header>>1:])
	}
	return rest
}
