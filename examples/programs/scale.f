C     Scales the leading M by N part of a matrix.
      SUBROUTINE SCALE(M, N, ALPHA, A, LDA)
      DOUBLE PRECISION ALPHA, A(LDA,*)
      DO 10 J = 1, N
      DO 10 I = 1, M
   10 A(I,J) = ALPHA * A(I,J)
      END
