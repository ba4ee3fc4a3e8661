! The loop of the paper's section 4, in its notation. It needs --set n=8.
do i = 1, n
  do j = 1, n
    a[i, j] ← b[i-1, j]
  end do
end do
