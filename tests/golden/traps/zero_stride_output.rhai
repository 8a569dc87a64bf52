// The static strides of the output view make several subscripts name one element. The last stride
// is 0, so each row is summed. No script is needed: lowering vectorizes the op unasked.
