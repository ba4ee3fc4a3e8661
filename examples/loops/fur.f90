! Fur: coloured cells activate those near them, and inhibit those further off.
! A cell takes colour where activation wins, loses it where inhibition does, and
! stays as it is on a tie.
program fur
  implicit none
  integer, parameter :: rows = 32, columns = 256, steps = 4, near = 2, far = 4
  integer :: skin(1-far:rows+far, 1-far:columns+far), next(rows, columns)
  integer :: effect(-far:far, -far:far)
  integer :: i, j, di, dj, t, balance

  do dj = -far, far
    do di = -far, far
      effect(di,dj) = merge(3, merge(-1, 0, di**2 + dj**2 <= far**2), di**2 + dj**2 <= near**2)
    end do
  end do

  skin = 0
  do j = 1, columns
    do i = 1 + mod(j*j, 7), rows, 7
      skin(i,j) = 1
    end do
  end do

  do t = 1, steps
    do j = 1, columns
      do i = 1, rows
        balance = 0
        do dj = -far, far
          do di = -far, far
            balance = balance + effect(di,dj) * skin(i+di,j+dj)
          end do
        end do
        next(i,j) = merge(skin(i,j), merge(1, 0, balance > 0), balance == 0)
      end do
    end do
    skin(1:rows, 1:columns) = next
  end do

  print *, 'coloured cells:', count(next == 1)
end program fur
