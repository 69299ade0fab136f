; An array in registers: a comparison for each element to write one, and one for each bit of the index to read one.
define float @dynamic_index(i32 %n, float %x) {
entry:
  br label %loop
loop:
  %array = phi <5 x float> [ zeroinitializer, %entry ], [ %written, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %written = insertelement <5 x float> %array, float %x, i32 %i
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %first = insertelement <5 x float> %written, float 1.0, i32 0
  %odd = trunc i32 %n to i1
  %chosen = select i1 %odd, <5 x float> %first, <5 x float> %written
  %result = extractelement <5 x float> %chosen, i32 %n
  ret float %result
}
